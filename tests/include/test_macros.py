import re

from support.toolchains import REPO


def test_no_header_borrows_the_name_of_a_macro_that_another_keeps():
    """The borrower would undefine it, and which of the two is read first is up to the project."""
    texts = [path.read_text() for path in (REPO / "hipify_build/include").rglob("*.h")]
    defined = [set(re.findall(r"# *define +(HIPIFY_\w+)", text)) for text in texts]
    undefined = [set(re.findall(r"# *undef +(HIPIFY_\w+)", text)) for text in texts]
    borrowed = set().union(*map(set.__and__, defined, undefined))
    parameters = set().union(*map(set.__sub__, undefined, defined))  # of a header that is included more than once
    kept = set().union(*map(set.__sub__, defined, undefined))
    assert len(borrowed) > 50 and borrowed & kept <= parameters
