from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.materials import BUNDLED, load_object_items
from daxlab.materials.drawing import draw_exemplars, draw_objects
from daxlab.materials.drawing.cartoons import draw_cartoons
from daxlab.materials.drawing.objects import MOST_OBJECTS, _recipes
from daxlab.materials.drawing.shapes import block, circle, disc, place, plate
from daxlab.materials.drawing.silhouette import CELLS, distance_to_nearest, silhouette, square_around, views

BUNDLED_SEED = 17


def outline_of(part):
    return silhouette(part, square_around(part))


def bundled(pattern):
    return {file.relative_to(BUNDLED).as_posix(): file.read_text() for file in BUNDLED.glob(pattern)}


def test_the_documented_seed_reproduces_the_bundled_objects():
    drawn = {
        f"{'objects' if number <= 120 else 'more-objects'}/{name}.svg": svg
        for number, (name, svg) in enumerate(draw_objects(180, BUNDLED_SEED).items(), 1)
    }
    assert drawn == bundled("*objects/*")


def test_the_bundled_exemplars_all_differ_and_begin_with_the_bundled_object():
    kinds = draw_exemplars(24, 8, BUNDLED_SEED)
    drawn = {f"exemplars/{name}/{n}.svg": svg for name in kinds for n, svg in enumerate(kinds[name], 1)}
    assert drawn == bundled("exemplars/*/*")
    assert len(set(drawn.values())) == 24 * 8
    assert all(first == (BUNDLED / f"objects/{name}.svg").read_text() for name, (first, *_) in kinds.items())


def test_the_bundled_cartoons_are_those_that_the_code_draws():
    cartoons = draw_cartoons()
    for folder in {name.split("/")[0] for name in cartoons}:
        assert bundled(f"{folder}/*").items() <= cartoons.items()
        assert load_object_items(BUNDLED / folder)
    assert all((BUNDLED / name).exists() for name in cartoons)


@settings(derandomize=True, max_examples=4, deadline=None)
@given(seed=st.integers(0, 2**64))
def test_any_seed_gives_small_files_and_more_objects_extend_fewer(seed):
    objects = draw_objects(40, seed)
    assert len(set(objects.values())) == 40
    assert max(map(len, objects.values())) < 5000
    assert draw_objects(3, seed).items() <= objects.items()
    assert not set(draw_objects(3, seed + 1).values()) & set(objects.values())


def test_no_body_plan_gets_the_same_head_twice():
    recipes = [(plan, head) for plan, head, _ in _recipes(Random(0))]
    assert len(set(recipes)) == len(recipes) == MOST_OBJECTS


@pytest.mark.parametrize("count", [0, -1, 1201, 10**12])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(InputError, match="between 1 and 1,200"):
        draw_objects(count, 1)


def test_a_silhouette_leaves_holes_open():
    centre = 1 << (CELLS * CELLS // 2 + CELLS // 2)
    assert outline_of(disc(0, 50, "wood")) & centre
    assert not outline_of(plate(circle(0, 50) + circle(0, 30), "wood")) & centre


def test_turning_or_mirroring_does_not_make_a_silhouette_new():
    tool = block(0, 100, 21, "wood") + disc(27, 25, "metal")
    taken = views(outline_of(tool))
    assert distance_to_nearest(outline_of(place(tool, angle=90, flip=True)), taken) < 0.02
    assert distance_to_nearest(outline_of(disc(0, 50, "wood")), taken) > 0.4
