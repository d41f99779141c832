# Experiment 3's mixed model, from an export in the folder `export`.
library(lme4)
people <- subset(read.csv("export/participants.csv"), status == "finished" & excluded == 0)
people <- subset(people, design == design[which.max(version)])  # the newest design only
trials <- subset(read.csv("export/responses.csv"), excluded == 0 & participant %in% people$participant)
trials <- transform(trials, frequency = c(scale(frequency)), group_size = c(scale(group_size)))
model <- glmer(correct ~ frequency * group_size + (frequency * group_size | participant), trials, binomial)
print(coef(summary(model)))
