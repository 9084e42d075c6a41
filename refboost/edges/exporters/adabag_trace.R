# Write the trace of a model from adabag's boosting(), given the data frame that it was fitted on:
#
#   source("adabag_trace.R")
#   write_adabag_trace(model, data, "run.json")
#
# The model keeps its call but not its settings, so give `coeflearn` if the call took it from a
# variable. Give learning_rate = 0.5 if the half steps of coeflearn = "Breiman" were meant.
write_adabag_trace <- function(model, data, path, coeflearn = model$call$coeflearn,
                               learning_rate = 1) {
  stopifnot(inherits(model, "boosting"))
  if (is.null(coeflearn)) coeflearn <- "Breiman"
  if (!is.character(coeflearn) || !coeflearn %in% c("Breiman", "Freund", "Zhu")) {
    stop('give the coeflearn that the model was fitted with: "Breiman", "Freund" or "Zhu"')
  }
  labels <- data[[as.character(model$formula[[2]])]]
  classes <- levels(labels)
  algorithm <- if (length(classes) > 2) "adaboost.m1" else "adaboost"
  as_round <- function(tree, alpha) {
    list(predictions = as.character(predict(tree, data, type = "class")), alpha = alpha)
  }
  trace <- list(
    format = "refboost-trace/1",
    algorithm = if (coeflearn == "Zhu") "samme" else algorithm,
    source = paste("R adabag", packageVersion("adabag"), coeflearn),
    learning_rate = learning_rate,
    labels = as.character(labels),
    classes = classes,
    rounds = unname(Map(as_round, model$trees, model$weights)),
    final_predictions = adabag::predict.boosting(model, data)$class
  )
  # By default, jsonlite rounds to 4 decimals.
  jsonlite::write_json(trace, path, auto_unbox = TRUE, digits = I(17))
}
