"""The cross-situational learners. Each public module defines one, as `LEARNER`."""
