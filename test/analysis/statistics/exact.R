# Records exact p-values for small and lopsided data: Rscript exact.R > exact.json
library(jsonlite)
set.seed(2)
share <- function(null, seen) mean(abs(null) >= abs(seen) - 1e-9)
centred <- function(groups) { r <- rank(unlist(groups)); r - mean(r) }
rankSums <- function(groups) colSums(combn(centred(groups), length(groups[[1]])))
rankSum <- function(groups) sum(centred(groups)[seq_along(groups[[1]])])
signedRanks <- function(d) { d <- d[d != 0]; sign(d) * rank(abs(d)) / 2 }
signedSums <- function(d) Reduce(function(sums, r) c(sums + r, sums - r), signedRanks(d), 0)

# Every way to choose the first group.
enumerated <- lapply(list(
  list(1:3, 4:6), list(c(1, 1, 2, 5), c(1, 2, 2, 3, 3, 3, 7, 7)), list(rpois(8, 3), rpois(9, 1)),
  list(c(1, 3, 2), c(rep(1, 70), 2, 2, 4)), list(c(0, 0), c(0, 1, rep(5, 40), 9))
), function(groups) list(groups = groups, p = share(rankSums(groups), rankSum(groups))))
untied <- list(round(rnorm(8, 1), 6), round(rnorm(45), 6))
enumerated <- c(enumerated, list(list(groups = untied, p = wilcox.test(untied[[1]], untied[[2]], exact = TRUE)$p.value)))

shuffled <- lapply(list(
  list(1:2, 3:4, 5:6), list(c(1, 2, 2, 1), c(rep(1, 60), 2, 3), c(rep(1, 30), 2)),
  list(c(28, 30, 22), rep(1:30, 10), rep(c(1:30, 16:20), 9))
), function(groups) {
  r <- centred(groups)
  g <- rep(seq_along(groups), lengths(groups))
  between <- function(r) sum(rowsum(r, g)^2 / lengths(groups))
  list(groups = groups, p = share(replicate(2e5, between(sample(r))), between(r)))
})

fisher <- lapply(list(c(1, 10, 1, 300), c(3, 3, 0, 3), c(2, 12, 25, 45), c(0, 8, 9000, 20000), c(7, 1e5, 0, 1e5)),
  function(x) list(shares = x, p = fisher.test(matrix(c(x[1], x[2] - x[1], x[3], x[4] - x[3]), 2))$p.value))
threeShares <- chisq.test(rbind(c(2, 3, 1), c(8, 197, 99)), simulate.p.value = TRUE, B = 1e6)$p.value

signed <- lapply(list(1:5, c(2, -1, 0, 3, 3, 1, -2, 4, 0, 1, 5, 2), c(rep(1, 12), rep(-1, 4))),
  function(d) list(differences = d, p = share(signedSums(d), sum(signedRanks(d)))))
d <- c(1, 2, -1, 3)
apart <- list(c(5, 6, 4, 7), c(3, 4, 2, 5, 1))
partly <- list(differences = d, groups = apart,
  p = share(outer(signedSums(d), rankSums(apart), "+"), sum(signedRanks(d)) + rankSum(apart)))

cat(toJSON(list(
  enumerated = enumerated, shuffled = shuffled, fisher = fisher, threeShares = threeShares, signed = signed,
  partly = partly, binomial = binom.test(2, 20, 0.01)$p.value
), digits = NA, auto_unbox = TRUE), "\n")
