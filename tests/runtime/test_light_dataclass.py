"""The toolkit's `dataclass` against the standard one."""

import copy
import dataclasses
from dataclasses import field

import pytest

from aswritten import light_dataclass


def behaviour(dataclass, options):
    @dataclass(**options)
    class Base:
        a: int
        home: int = field(default=7, init=False)
        notes: list = field(default_factory=list, kw_only=True, repr=False, compare=False)

    @dataclass(**options)
    class Pair(Base):
        b: int = 2

        def __post_init__(self):
            self.notes.append(self.b)

    def tried(run):
        try:
            return run()
        except (TypeError, AttributeError) as error:
            return type(error)

    one = Pair(a=1)
    return [
        tried(each)
        for each in (
            lambda: (repr(one), one.notes, one.home, Pair.__match_args__),
            lambda: (one == Pair(a=1, notes=[0]), one == Pair(a=1, b=3), one == Base(a=1), one == 1),
            lambda: hash(one) == hash(Pair(a=1)),
            lambda: repr(dataclasses.replace(one, b=5)),
            lambda: dataclasses.astuple(copy.deepcopy(one)),
            lambda: repr(Pair(1, 4)),
            lambda: Pair(1, 4, []),
            lambda: Pair(),
            lambda: (setattr(one, "a", 3), one.a),
            lambda: delattr(one, "a"),
        )
    ]


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("options", [{}, {"eq": False}, {"slots": True}, {"kw_only": True}])
def test_it_behaves_as_the_standard_one(frozen, options):
    options = options | {"frozen": frozen}
    assert behaviour(light_dataclass.dataclass, options) == behaviour(dataclasses.dataclass, options)


@pytest.mark.parametrize("dataclass", [dataclasses.dataclass, light_dataclass.dataclass])
def test_any_name_will_do_for_a_field_and_an_own_eq_keeps_the_hash(dataclass):
    @dataclass(frozen=True)
    class Odd:
        missing: tuple = ()
        set: int = 1
        self: int = 2
        notes: tuple = field(default_factory=lambda: (3,))

        def __eq__(self, other):
            return self.set == other.set

    assert dataclasses.astuple(Odd(notes=())) == ((), 1, 2, ())
    assert hash(Odd()) == hash(Odd())
