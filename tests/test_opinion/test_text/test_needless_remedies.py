"""To deny that anything needs improving is praise. The sentences are model-written."""

import opinion

CONTENT = """
Nothing could be improved.
Nothing could have been improved.
You could not improve on it.
I can't think of anything to improve.
There is nothing you could do better.
No complaints.
I wouldn't change a thing.
Nothing to improve.
Nothing needs improving.
Nothing needs to be changed.
There is nothing I would change.
I would not change anything.
It can't be improved.
I can't think of anything that could be better.
I cannot think of a single thing to complain about.
I don't have any complaints.
Nothing to complain about.
No improvements needed.
No room for improvement.
I don't think anything needs to change.
There isn't anything I would do differently.
Nothing needs fixing.
I have no suggestions for improvement.
I couldn't find anything wrong with it.
Don't change a thing!
It doesn't need any improvement.
I can't think of anything you could have done better.
Hard to fault, and no changes are necessary.
""".strip().splitlines()
LOOK_ALIKES = """
Nothing works.
It could be improved.
Nothing has improved.
The service could have been better.
They did nothing to improve it.
The update did not improve anything.
There is a lot of room for improvement.
The app needs improving.
No improvement at all.
I can't change my password.
I couldn't change anything in the settings.
Nothing could be done about the noise.
I can't think of anything good to say.
I can't think of anything worse.
Nothing could be worse.
It has not got any better.
My complaints got no answer.
I can't find anything I like.
There is nothing to recommend it.
The staff did nothing to fix the problem.
It will never improve.
Things need to improve.
I don't see any improvement.
Even a new battery could not improve the sound.
They don't want to improve.
They have not done anything to improve it.
Nothing was done to improve it.
I can't see any improvement.
I can't see how to change it.
It changed, and not for the better.
Nothing could improve this awful film.
""".strip().splitlines()


def test_nothing_to_improve_is_praise():
    scores = opinion.score(CONTENT)["score"]
    assert [text for text, score in zip(CONTENT, scores, strict=True) if not score > 0] == []


def test_what_only_looks_like_it_complains():
    scores = opinion.score(LOOK_ALIKES)["score"]
    assert [text for text, score in zip(LOOK_ALIKES, scores, strict=True) if not score < 0] == []
