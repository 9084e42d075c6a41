# Three rounds of AdaBoost on the ten points, in base R. Prints one "name value" pair a line.
x1 <- c(1, 2, 6, 7, 8, 3, 4, 6, 9, 10)
x2 <- c(5, 2, 8, 9, 7, 1, 6, 5, 8, 2)
y <- rep(c(1, -1), each = 5)
h <- lapply(list(x1 <= 2.5, x1 <= 8.5, x2 > 6.5), function(yes) ifelse(yes, 1, -1))
wrong <- lapply(h, function(said) said != y)

error_of <- function(weights, t) sum(weights[wrong[[t]]]) / sum(weights)
alpha_of <- function(error) log((1 - error) / error) / 2

d <- 1 / length(y)
first <- rep(d, length(y))
e <- error_of(first, 1)
a <- alpha_of(e)

second <- first * exp(-a * y * h[[1]])
dit1 <- second[!wrong[[1]]][1]
dif1 <- second[wrong[[1]]][1]
z1 <- sum(second)
e1 <- error_of(second, 2)
w1 <- alpha_of(e1)

third <- second * exp(-w1 * y * h[[2]])
dit2t <- third[!wrong[[1]] & !wrong[[2]]][1]
dit2f <- third[wrong[[1]] & !wrong[[2]]][1]
dif2 <- third[!wrong[[1]] & wrong[[2]]][1]
z2 <- sum(third)
e3 <- error_of(third, 3)
a3 <- alpha_of(e3)

for (name in c("d", "e", "a", "dit1", "dif1", "z1", "e1", "w1",
               "dit2t", "dit2f", "dif2", "z2", "e3", "a3")) {
  cat(sprintf("%s %.17g\n", name, get(name)))
}
