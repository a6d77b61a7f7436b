"""Finds the parts of a CUDA source that the edits need. It relies on clang-format's spacing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

Span = tuple[int, int]

NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"|^#[^\n]*', re.DOTALL | re.MULTILINE)
DECLARATIVE = re.compile(
    r"\b(?:static_assert|__shared__|using)\b[^;]*;|(?<!if )\bconstexpr\b[^;]*;|\btemplate <[^>]*>"
)
ATTRIBUTE = re.compile(r"\b(?:__launch_bounds__|alignas)\(")
NAME = re.compile(r"[A-Za-z_]\w*")


def blank(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def closing(text: str, opening: int) -> int:
    """The position of the bracket that closes the one at `opening`."""
    depth = 0
    for position in range(opening, len(text)):
        depth += (text[position] in "([{") - (text[position] in ")]}")
        if depth == 0:
            return position
    raise ValueError(f"the bracket at {opening} is never closed")


def executable_part(source: str) -> str:
    """The source with blanks for all that is settled before a kernel runs, such as comments and constants."""
    code = source
    for pattern in (NOT_CODE, DECLARATIVE):
        code = pattern.sub(lambda found: " " * len(found[0]), code)
    for found in ATTRIBUTE.finditer(code):
        code = blank(code, found.start(), closing(code, found.end() - 1) + 1)
    return code


def constant_names(source: str) -> set[str]:
    """The names of the template parameters and of the constexpr variables."""
    parameters = ",".join(re.findall(r"\btemplate <([^>]*)>", source))
    return {*re.findall(r"\bint (\w+)", parameters), *re.findall(r"\bconstexpr [\w ]+ (\w+) =", source)}


def operand_end(code: str, start: int, joined_by: str) -> int:
    """Where the operand at `start` ends. It goes on over the binary operators that `joined_by` matches."""
    joint = re.compile(rf"\s+(?:{joined_by})\s+")
    position = start
    while code[position] not in ",;)]}":
        if code[position] in "([{":
            position = closing(code, position) + 1
        elif not code[position].isspace():
            position += 1
        elif found := joint.match(code, position):
            position = found.end()
        else:
            break
    return position


def statement_end(code: str, start: int) -> int:
    """The position after the statement or the block at `start`."""
    position = start
    while code[position] != ";":
        if code[position] == "{" and code[:position].rstrip().endswith(")"):
            return closing(code, position) + 1
        position = closing(code, position) + 1 if code[position] in "([{" else position + 1
    return position + 1


@dataclass(frozen=True)
class Loop:
    start: int
    header_end: int
    end: int
    first: str
    condition: str
    step: str

    def has_in_header(self, position: int) -> bool:
        return self.start <= position < self.header_end


def loops(code: str) -> list[Loop]:
    """The loops with three clauses. A loop over a range always ends, and so needs no care."""
    if re.search(r"\b(while|goto)\b", code):
        raise ValueError("only `for` loops can be kept finite")
    found = []
    for keyword in re.finditer(r"\bfor \(", code):
        header_end = closing(code, keyword.end() - 1)
        clauses = code[keyword.end() : header_end].split(";")
        if len(clauses) == 3:
            found.append(Loop(keyword.start(), header_end, statement_end(code, header_end + 1), *clauses))
    return found


def enclosing_definition(code: str, position: int) -> Span:
    """The function or class around `position`, as told by the closing braces at the start of a line."""
    return code.rfind("\n}", 0, position) + 1, code.find("\n}", position)


def steering_spans(code: str) -> Iterator[Span]:
    """What makes the loops advance and end. An edit there could make one endless."""
    for loop in loops(code):
        yield loop.header_end - len(loop.step), loop.header_end
        names = set(NAME.findall(loop.step))
        if not loop.condition.strip():
            for way_out in re.compile(r"if \([^;]*\) break;").finditer(code, loop.header_end, loop.end):
                yield way_out.span()
                for move in re.compile(r"(\w+) [-+]= [^;]*;").finditer(code, loop.header_end, loop.end):
                    if move[1] in NAME.findall(way_out[0]):
                        names.update(NAME.findall(move[0]))
        yield from assignments_behind(code, names, enclosing_definition(code, loop.start))


def assignments_behind(code: str, names: set[str], within: Span) -> Iterator[Span]:
    """The statements that set these variables, or the variables from which these are set."""
    headers = loops(code)
    waiting, seen = set(names), set(names)
    while waiting:
        setting = re.compile(rf"(?:\w+ )*(?<![.\w]){waiting.pop()} [-+*/]?= ([^;]*);")
        for found in setting.finditer(code, *within):
            if any(loop.has_in_header(found.start()) for loop in headers):
                continue
            yield found.span()
            sources = set(NAME.findall(found[1])) - seen
            seen |= sources
            waiting |= sources
