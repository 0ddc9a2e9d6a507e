#!/usr/bin/env python3
"""Lists the Rust files that import each other in a circle, and exits with 1 if there are any.

Usage: .ci/cycles.py [CRATE_FOLDER ...]     (all of crates/ by default)

A file depends on the files that define the items it names, with re-exports followed. Test code is
left out. A file that holds `impl T`, for a T of the same module folder, is one with T's file.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Name = tuple[str, ...]

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\b[bc]?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.S
)
TEST_ITEM = re.compile(r"#\[cfg\(test\)\](?:\s*#\[.*?\])*[^;{},]*")
USE = re.compile(r"(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;<]+);")
MOD = re.compile(r"\bmod\s+(\w+)\s*;")
ITEM = re.compile(
    r"\b(?:struct|enum|union|trait|type|fn|const|static|mod|macro_rules!)\s+(?!fn\b)(\w+)"
)
IMPL = re.compile(r"\bimpl\s+([\w:]+)\s*(?:where\b|\{)")
# Not a field, a method, or the name that a parameter or a field is given.
PATH = re.compile(r"(?<!\w)(?<!::)(?<![^.]\.)\w+(?:::\w+)*\b(?!:[^:])")


@dataclass(eq=False)
class Module:
    """One file. A module written inline counts as a single item of it."""

    file: Path
    parent: "Module | None"
    children: dict[str, "Module"] = field(default_factory=dict)
    items: set[str] = field(default_factory=set)
    imports: list[tuple[str, Name]] = field(default_factory=list)
    named: set[Name] = field(default_factory=set)
    impls: set[Name] = field(default_factory=set)

    @property
    def folder(self) -> Path:
        """Where the files of its child modules are."""
        heads_folder = self.parent is None or self.file.stem == "mod"
        return self.file.parent if heads_folder else self.file.with_suffix("")


def outside(text: str, opening: str, closing: str) -> str:
    """The text with each outermost pair of these brackets cut down to its opening one."""
    kept, depth = [], 0
    for piece in re.split(f"([{opening}{closing}])", text):
        if depth == 0:
            kept.append(piece)
        depth = max(0, depth + (piece == opening) - (piece == closing))
    return "".join(kept)


def without_tests(text: str) -> str:
    while found := TEST_ITEM.search(text):
        end, depth = found.end(), 0
        for mark in re.finditer(r"[;{}]", text[found.end() :]):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth <= 0 and text[found.end()] != ",":
                end += mark.end() if depth == 0 else 0
                break
        text = text[: found.start()] + text[end:]
    return text


def use_tree(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` brings in, with its path. A glob's name is `*`."""
    prefixes: list[Name] = [()]
    for words, mark in re.findall(r"([^{},]*)([{},])", tree + ","):
        path, _, alias = words.strip().partition(" as ")
        name = prefixes[-1] + tuple(re.findall(r"\w+|\*", path))
        if mark == "{":
            prefixes.append(name)
        elif path:
            name = name[:-1] if name[-1] == "self" else name
            yield alias or name[-1], name
        if mark == "}":
            prefixes.pop()


def read(file: Path, parent: Module | None) -> Iterator[Module]:
    """The module in a file, and all those below it."""
    module = Module(file, parent)
    yield module
    text = without_tests(COMMENT_OR_LITERAL.sub(" ", file.read_text(encoding="utf-8")))
    for public, tree in USE.findall(text):
        imports = list(use_tree(tree))
        module.imports += imports
        if not public:
            module.named.update(path for _, path in imports)
    body = MOD.sub("", USE.sub("", text))
    top_level = outside(body, "{", "}")
    module.items = set(ITEM.findall(top_level))
    module.named.update(tuple(path.split("::")) for path in PATH.findall(body))
    bare = outside(top_level.replace("->", ""), "<", ">").replace("<", " ")
    module.impls = {tuple(path.split("::")) for path in IMPL.findall(bare)}
    for name in MOD.findall(text):
        flat = module.folder / f"{name}.rs"
        below = list(read(flat if flat.exists() else module.folder / name / "mod.rs", module))
        module.children[name] = below[0]
        yield from below


def definer(
    module: Module, path: Name, seen: frozenset[tuple[Module, str]] = frozenset()
) -> Module | None:
    """The module that defines the item at a path, if that is an item of this crate."""
    head, rest = path[0], path[1:]
    if rest and head == "self":
        return definer(module, rest, seen)
    if rest and head in ("super", "crate") and module.parent:
        return definer(module.parent, rest if head == "super" else path, seen)
    if rest and head == "crate":
        return definer(module, rest, seen)
    if rest and head in module.children:
        return definer(module.children[head], rest, seen)
    if head in module.items:
        return module
    if head == "*" or (module, head) in seen:
        return None
    sources = [source + rest for name, source in module.imports if name == head]
    globs = [source[:-1] for name, source in module.imports if name == "*"]
    # A glob of an enum brings in only its variants.
    sources += [glob + path for glob in globs if glob[-1].islower()]
    found = (definer(module, source, seen | {(module, head)}) for source in sources)
    return next(filter(None, found), None)


def reachable(start: Path, graph: dict[Path, set[Path]]) -> set[Path]:
    found, waiting = {start}, [start]
    while waiting:
        new = graph[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def circles(root: Path) -> Iterator[str]:
    """A description of each circle among the files of the crate with this root file."""
    modules = list(read(root, None))
    names: dict[tuple[Path, Path], set[str]] = defaultdict(set)
    parts: dict[Path, set[Path]] = defaultdict(set)
    for module in modules:
        for path in module.named:
            if target := definer(module, path):
                item = next((word for word in path if word in target.items), path[-1])
                names[module.file, target.file].add(item)
        for path in module.impls:
            target = definer(module, path)
            if target and module.file.parent in (target.file.parent, target.folder):
                parts[module.file].add(target.file)
                parts[target.file].add(module.file)

    graph = defaultdict(set, {file: set(others) for file, others in parts.items()})
    for source, used in names:
        graph[source].add(used)
    reach = {module.file: reachable(module.file, graph) for module in modules}
    components = {frozenset(f for f in reach[file] if file in reach[f]) for file in reach}
    for files in sorted(components, key=min):
        edges = [
            f"  {source.relative_to(root.parent)} -> {used.relative_to(root.parent)}: "
            + ", ".join(sorted(names[source, used]))
            for source, used in sorted(names)
            if {source, used} <= files and used not in reachable(source, parts)
        ]
        if edges:
            yield "\n".join([f"{root.parent}: a circle of {len(files)} files", *edges])


def main() -> int:
    everything = sorted((Path(__file__).resolve().parent.parent / "crates").iterdir())
    found: list[str] = []
    for crate in map(Path, sys.argv[1:] or everything):
        roots = [root for name in ("lib", "main") if (root := crate / f"src/{name}.rs").exists()]
        if not roots:
            sys.exit(f"{crate} is not a crate: it has no src/lib.rs or src/main.rs")
        found += (circle for root in roots for circle in circles(root))
    print(*found, f"circles: {len(found)}", sep="\n\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
