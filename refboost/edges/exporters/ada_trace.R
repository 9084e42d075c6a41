# Write the trace of a model from the package ada, given the data frame that it was fitted on:
#
#   source("ada_trace.R")
#   write_ada_trace(model, data, "run.json")
#
# The trace declares `nu` as its learning rate.
write_ada_trace <- function(model, data, path) {
  stopifnot(inherits(model, "ada"))
  run <- model$model
  if (run$lossObj$type != "discrete" || run$lossObj$loss != "exponential") {
    stop('only type = "discrete" with loss = "exponential" is AdaBoost')
  }
  data <- as.data.frame(data)
  if (nrow(data) != length(model$actual)) {
    stop("data has ", nrow(data), " rows, but the model was fitted on ", length(model$actual))
  }
  classes <- rownames(model$confusion) # The trees call the first -1 and the second 1.
  as_round <- function(tree, alpha) {
    is_second <- predict(tree, data, type = "class") == "1"
    list(predictions = classes[1 + is_second], alpha = alpha)
  }
  trace <- list(
    format = "refboost-trace/1",
    algorithm = "adaboost",
    source = paste("R ada", packageVersion("ada")),
    learning_rate = model$nu,
    labels = as.character(model$actual),
    rounds = Map(as_round, run$trees, run$alpha),
    final_predictions = as.character(predict(model, data))
  )
  # By default, jsonlite rounds to 4 decimals.
  jsonlite::write_json(trace, path, auto_unbox = TRUE, digits = I(17))
}
