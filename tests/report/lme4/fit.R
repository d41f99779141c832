# Draws trials.csv, and writes lme4's fits of it to fits.json. Run in this folder: Rscript fit.R
library(lme4)
set.seed(1)
trials <- expand.grid(item = 1:12, condition = 0:1, participant = 1:24)
trials$frequency <- (trials$item - 1) %% 3 - 1
own_condition <- 2 * trials$participant - trials$condition
logit <- with(trials, -0.3 + 0.6 * condition + (0.5 + rnorm(24, 0, 0.5)[participant]) * frequency +
  rnorm(24, 0, 1.2)[participant] + rnorm(48, 0, 0.8)[own_condition] + rnorm(12, 0, 0.6)[item])
trials$score <- rbinom(nrow(trials), 1, plogis(logit))
write.csv(trials, "trials.csv", row.names = FALSE, quote = FALSE)

formulas <- c(
  intercepts = "score ~ condition + frequency + (1 | participant)",
  slopes = "score ~ condition + frequency + (condition + frequency | participant)",
  crossed = "score ~ condition + frequency + (1 | participant) + (1 | participant:condition) + (1 | item)"
)
fits <- lapply(formulas, function(formula) {
  fit <- glmer(formula, trials, binomial, glmerControl("bobyqa", tolPwrss = 1e-12))
  table <- unname(coef(summary(fit)))
  list(formula = formula, estimate = table[, 1], se = table[, 2], log_likelihood = c(logLik(fit)))
})
jsonlite::write_json(
  list(lme4 = as.character(packageVersion("lme4")), fits = fits), "fits.json",
  auto_unbox = TRUE, pretty = TRUE, digits = 5
)
