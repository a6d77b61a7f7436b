"""The rules that make one small edit to a CUDA source. None knows any particular kernel."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from source_text import (
    NAME,
    closing,
    constant_names,
    executable_part,
    loops,
    operand_end,
    statement_end,
    steering_spans,
)

PRODUCT = r"[*/%]"
SUM = r"[-+*/%]"
COMPARISON = r"[-+*/%]|[<>]=?|[=!]="
STATEMENT_START = r"(?:(?<=[;{})])|(?<=else))\s+"
NEUTRAL = r"(?:0|\{\}|false|[\w: ]*(?:identity<\w+>|empty)\(\))"


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        edited = source[: self.start] + self.text + source[self.end :]
        return "#include <cuda_fp16.h>\n#line 1\n" + edited if "__half" in self.text else edited

    def line(self, source: str) -> int:
        return source.count("\n", 0, self.start) + 1

    def describe(self, source: str) -> str:
        """The edited lines, with [-what went-] and {+what came+}."""
        before = source[source.rfind("\n", 0, self.start) + 1 : self.start]
        after = source[self.end : source.find("\n", self.end)].split("//")[0]
        removed = f"[-{source[self.start : self.end]}-]" if self.end > self.start else ""
        added = f"{{+{self.text}+}}" if self.text else ""
        return " ".join((before + removed + added + after).split())


def is_in_loop_header(code: str, position: int) -> bool:
    return any(loop.has_in_header(position) for loop in loops(code))


def dropped_barriers(source: str, code: str) -> Iterator[Edit]:
    """A cluster's barriers stay, since a wait without its arrival never ends."""
    for found in re.finditer(r"__(?:syncthreads|syncwarp|threadfence)\(\);", code):
        yield Edit(*found.span(), ";")
    for found in re.finditer(r"__syncthreads_(?:and|or|count)", code):
        yield Edit(*found.span(), "")
    for found in re.finditer(r"\basm volatile\(", code):
        end = statement_end(code, found.start())
        if "wait_group" in source[found.start() : end]:
            yield Edit(found.start(), end, ";")


def shifted_bounds(_: str, code: str) -> Iterator[Edit]:
    shifts = {"<": ["<=", "+ 1 <"], "<=": ["<", "<= 1 +"], ">": [">=", "> 1 +"], ">=": [">", "+ 1 >="]}
    for found in re.finditer(r"(?<=\s)[<>]=?(?=\s)", code):
        # A counter that is halved stays at 0, so it must not be let in.
        is_halved = any(loop.has_in_header(found.start()) and "/=" in loop.step for loop in loops(code))
        for text in shifts[found[0]]:
            if not (is_halved and ">=" in text):
                yield Edit(*found.span(), text)


def shifted_indices(source: str, code: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<=[\w\])])\[", code):
        end = closing(code, found.end() - 1)
        index = source[found.end() : end]
        is_extent = re.search(r"(?<!return)(?<!else)[\w>] \w+(\[[^\[\]]*\])*$", code[: found.start()][-80:])
        if is_extent or not index:
            continue
        for shift in (" + 1", " - 1"):
            yield Edit(found.end(), end, f"({index}){shift}") if "?" in index else Edit(end, end, shift)
    for found in re.finditer(r"\b(?:int|unsigned|long) \w+ =\s[^;?]*(?=;)", code):
        yield Edit(found.end(), found.end(), " + 1")


def dropped_tails(source: str, code: str) -> Iterator[Edit]:
    """Bounds and quotients are rounded down, and the statements that see to a remainder are dropped."""
    for found in re.finditer(r"\s(?:<|>=)\s+(?=[A-Za-z])", code):
        end = operand_end(code, found.end(), SUM)
        bound = source[found.end() : end]
        # A constant bound leaves no remainder, so rounding it down would only wipe out a whole loop.
        if set(NAME.findall(bound)) <= constant_names(source):
            continue
        for multiple in (2, 4, 32):
            yield Edit(found.end(), end, f"({bound}) / {multiple} * {multiple}")
    for found in re.finditer(r"\((\w+) - 1\) / (\w+) \+ 1", code):
        yield Edit(*found.span(), f"{found[1]} / {found[2]}")
    for found in re.finditer(r" \+ \(\w+ % \w+ != 0\)", code):
        yield Edit(*found.span(), "")
    for loop in loops(code):
        if not loop.first and loop.condition:
            yield Edit(loop.start, loop.end, ";")
    for found in re.finditer(r"\bif \(", code):
        body = closing(code, found.end() - 1) + 1
        end = statement_end(code, body)
        is_in_loop = any(loop.start < body < loop.end for loop in loops(code))
        is_for_some = re.search(r" < |^\w+$", code[found.end() : body - 1])
        if is_for_some and not is_in_loop and not re.search(r"[{]|return", code[body:end]):
            yield Edit(found.start(), end, ";")


def dropped_resets(_: str, code: str) -> Iterator[Edit]:
    for found in re.finditer(rf"[\w>] \w+(?:\[\w+\])*( = {NEUTRAL}|\{{\}});", code):
        if not is_in_loop_header(code, found.start()):
            yield Edit(*found.span(1), "")
    for found in re.finditer(rf"{STATEMENT_START}((?:[^\s;]+ = )+{NEUTRAL};)", code):
        yield Edit(*found.span(1), ";")


def dropped_terms(_: str, code: str) -> Iterator[Edit]:
    for operator, joined_by in ((r"[-+]", PRODUCT), (r"\*", "(?!)"), (r"&&|\|\|", COMPARISON)):
        for found in re.finditer(rf" (?:{operator})\s+", code):
            if not is_in_loop_header(code, found.start()):
                yield Edit(found.start(), operand_end(code, found.end(), joined_by), "")
    for found in re.finditer(rf"{STATEMENT_START}([\w.*]+(?:\[[^;=]*\])? [-+]= [^;]*;)", code):
        if not is_in_loop_header(code, found.start(1)):
            yield Edit(*found.span(1), ";")


def narrowed_types(source: str, code: str) -> Iterator[Edit]:
    """Parameters keep their types, since the tuner would refuse the signature before it checked anything."""
    narrower = {"long long": "int", "int": "short", "unsigned": "short"}
    for found in re.finditer(r"\b(long long|int|unsigned)(?= \w+(?: =|;))|(?<=static_cast<)long long", code):
        if not is_in_loop_header(code, found.start()):
            yield Edit(*found.span(), narrower[found[0]])
    for found in re.finditer(r"\b(?:float|T) \w+ =\s+([^;]{2,});", code):
        yield Edit(*found.span(1), f"__half2float(__float2half({source[found.start(1) : found.end(1)]}))")


RULES: dict[str, Callable[[str, str], Iterator[Edit]]] = {
    "barrier": dropped_barriers,
    "bound": shifted_bounds,
    "index": shifted_indices,
    "tail": dropped_tails,
    "reset": dropped_resets,
    "term": dropped_terms,
    "type": narrowed_types,
}


def possible_edits(source: str, kind: str) -> list[Edit]:
    """The edits of one kind that leave every loop finite, in the order of the text."""
    code = executable_part(source)
    steering = list(steering_spans(code))
    whole_loops = {(loop.start, loop.end) for loop in loops(code)}

    def is_safe(edit: Edit) -> bool:
        is_steering = any(start <= edit.end and edit.start < end for start, end in steering if start < end)
        return not is_steering or (edit.start, edit.end) in whole_loops

    return sorted(
        set(filter(is_safe, RULES[kind](source, code))), key=lambda edit: (edit.start, edit.end, edit.text)
    )
