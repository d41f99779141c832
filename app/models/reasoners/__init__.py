"""Learners that reason from the words and categories that people know already, in `Episode.known`.

They are found by name, as the cross-situational learners are, but are no rivals to those on a trial order.
"""
