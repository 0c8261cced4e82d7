"""Every public name says what it does, what it takes and what it gives."""

import inspect
from functools import cached_property

import pytest
from numpydoc.docscrape import NumpyDocString

from booktools import reference

PUBLIC = reference.public()


def parsed(thing):
    doc = NumpyDocString(inspect.cleandoc(thing.__doc__ or ""))
    assert " ".join(doc["Summary"]).endswith((".", "?")), "begin with a sentence"
    return doc


def explained(doc, section):
    """The names in a section. Each needs a type and a description."""
    for entry in doc[section]:
        assert entry.type and any(entry.desc), f"explain {entry.name or entry.type}"
    return [name.strip(" *\\") for x in doc[section] for name in x.name.split(",")]


def arguments(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def check_function(function):
    doc = parsed(function)
    assert explained(doc, "Parameters") == arguments(function)
    if inspect.signature(function).return_annotation is not None:
        assert explained(doc, "Returns") or explained(doc, "Yields"), (
            "say what it gives"
        )


def members(kind):
    """A class's own public members, but for those that a base class describes."""
    for name, member in vars(kind).items():
        if name.startswith("_") and name not in ("__call__", "__getitem__"):
            continue
        inherited = any(hasattr(base, name) for base in kind.__bases__)
        if isinstance(member, property | cached_property):
            found = member
        elif isinstance(member, classmethod) or inspect.isfunction(member):
            found = getattr(kind, name)
        else:
            continue
        if found.__doc__ or not inherited or name.startswith("_"):
            yield name, found


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_documented(name):
    thing = PUBLIC[name]
    doc = parsed(thing)
    assert any(">>>" in line for line in doc["Examples"]), "give an example"
    if isinstance(thing, type):
        # Users do not construct a result, so its fields are Attributes.
        taken, held = explained(doc, "Parameters"), explained(doc, "Attributes")
        assert taken in (arguments(thing), [])
        assert set(arguments(thing)) <= {*taken, *held}
    else:
        check_function(thing)


MEMBERS = {
    f"{name}.{member}": found
    for name, thing in PUBLIC.items()
    if isinstance(thing, type)
    for member, found in members(thing)
}


@pytest.mark.parametrize("name", MEMBERS)
def test_a_method_or_property_is_documented(name):
    member = MEMBERS[name]
    if callable(member):
        check_function(member)
    else:
        parsed(member)


def test_an_undocumented_argument_is_caught():
    def search(view, exploration) -> None:
        """Search.

        Parameters
        ----------
        view : State
            Where to start.
        """

    with pytest.raises(AssertionError):
        check_function(search)
