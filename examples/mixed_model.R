# Experiment 3's mixed model, from an export in the folder `export`.
library(lme4)
trials <- read.csv("export/responses.csv")
trials <- subset(trials, status == "finished" & excluded == 0 & on_offer == 1)
trials <- transform(trials, frequency = c(scale(frequency)), group_size = c(scale(group_size)))
model <- glmer(correct ~ frequency * group_size + (frequency * group_size | participant), trials, binomial)
print(coef(summary(model)))
