# AdaBoost with stumps, for labels -1 and 1. It answers one problem a line, and needs jsonlite:
#
#   refboost probe -- Rscript adaboost.R

predict_stump <- function(stump, features) {
  ifelse(features[, stump$column] <= stump$threshold, stump$side, -stump$side)
}

# The stump of least weighted error. A column's greatest value gives the two constant stumps.
best_stump <- function(features, labels, weights) {
  best <- list(error = Inf)
  for (column in seq_len(ncol(features))) {
    for (threshold in unique(features[, column])) {
      for (side in c(-1, 1)) {
        stump <- list(column = column, threshold = threshold, side = side)
        stump$error <- sum(weights[predict_stump(stump, features) != labels])
        if (stump$error < best$error) best <- stump
      }
    }
  }
  best
}

adaboost <- function(features, labels, rounds, weights = NULL, learning_rate = NULL) {
  if (is.null(weights)) weights <- rep(1, length(labels))
  if (is.null(learning_rate)) learning_rate <- 1
  kept <- list()
  scores <- rep(0, length(labels))
  all_votes <- 0
  for (round in seq_len(rounds)) {
    weights <- weights / sum(weights)
    stump <- best_stump(features, labels, weights)
    error <- stump$error
    if (error >= 1 / 2) break
    predictions <- predict_stump(stump, features)
    # A perfect stump earns an infinite vote. One that outweighs all the others does the same.
    alpha <- if (error == 0) all_votes + 1 else learning_rate * (log(1 - error) - log(error)) / 2
    # I() keeps a vector of one row an array in JSON.
    kept[[round]] <- list(
      predictions = I(predictions), alpha = alpha, error = error, weights = I(weights)
    )
    scores <- scores + alpha * predictions
    all_votes <- all_votes + alpha
    if (error == 0) break
    weights <- weights * exp(-alpha * labels * predictions)
  }
  list(rounds = kept, final_predictions = I(ifelse(scores > 0, 1, -1)))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  problem <- jsonlite::fromJSON(line)
  stopifnot(problem$algorithm == "adaboost")
  trace <- adaboost(
    problem$features, problem$labels, problem$rounds, problem$initial_weights, problem$learning_rate
  )
  # By default, jsonlite rounds to 4 decimals.
  writeLines(jsonlite::toJSON(trace, auto_unbox = TRUE, digits = I(17)))
  flush(stdout()) # The next problem comes only after this answer.
}
