"""What the merge of paragraphs must know of a markup: how to read tokens and to write them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence, Set
from copy import deepcopy

from functions.documents.compare.nodes import Node
from functions.documents.merging.meanings import meaning_of, meaning_of_related
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.merging.tokens import Look, Piece, Token, pieces_of


class Dialect(ABC):
    """Reads and writes the paragraphs of one markup."""

    paragraph: str
    """The name of the markup's paragraph element."""
    properties: tuple[str, ...]
    """The names of the children that describe a paragraph, and are not its content."""
    incidental: Set[str]
    """The elements and "@attributes" that a program changes unasked, such as a run's language."""

    def __init__(self, trees: TreeMerger) -> None:
        self.trees = trees
        self._gists: dict[Node, Hashable] = {}

    @abstractmethod
    def read_content(self, nodes: list[Node]) -> Iterator[Token]:
        """Yield the tokens for the children of a paragraph."""

    @abstractmethod
    def write_content(self, paragraph: Element, tokens: list[Token], part: str) -> None:
        """Put tokens into a paragraph of the target's part, which has only its properties."""

    def read(self, paragraphs: Sequence[Node]) -> list[Token]:
        """Return the tokens of consecutive paragraphs, each of which ends with its mark."""
        tokens: list[Token] = []
        for paragraph in (each.copy() for each in paragraphs):
            tokens += self.read_content(paragraph.claim_all_but(*self.properties))
            tokens.append(Token("mark", "¶", (Look(),), "\n", paragraph, is_boundary=True))
        return tokens

    def empty(self, paragraph: Element) -> None:
        """Take all but its properties out of a paragraph."""
        kept = {each.partition(":")[2] for each in self.properties}
        paragraph[:] = [each for each in paragraph if tag_of(each) in kept]

    def gist(self, node: Node | None) -> Hashable:
        """Return a key that is equal for two versions of an element unless someone edited it.

        It leaves out how text is split into runs, the results of fields, and what is incidental.
        """
        if node is None:
            return None
        if node not in self._gists:
            is_paragraph = node.name == self.paragraph
            self._gists[node] = (
                self._paragraph_gist(node) if is_paragraph else self.shell_gist(node)
            )
        return self._gists[node]

    def for_comparing(self, side: Node) -> "Dialect":
        """Return the dialect whose gists tell whether a person edited this side's element."""
        return self

    def shell_gist(self, node: Node) -> Hashable:
        """Return the gist of what is left in a node, or None for properties that say nothing."""
        attributes = frozenset(
            (name, self._value(node, name))
            for name in node.attributes
            if f"@{name}" not in self.incidental
        )
        inside = (self.gist(each) for each in node.children if each.name not in self.incidental)
        children = tuple(filter(None, inside))
        if node.name.endswith(("Pr", "Fonts")) and not (attributes or children):
            return None
        is_unordered = node.name in self.trees.markup.unordered
        return node.name, attributes, node.text, frozenset(children) if is_unordered else children

    def look_gist(self, look: Look) -> Hashable:
        return self.gist(look.format), self.gist(look.insertion), self.gist(look.deletion)

    def pieces_to_write(self, tokens: list[Token]) -> Iterator[Piece]:
        """Yield the content of each run, with as few runs as the formats allow."""
        return pieces_of(tokens, lambda x: (x.format and meaning_of(x.format), self.look_gist(x)))

    def element_for(self, node: Node, part: str) -> Element:
        """Return a copy of either side's element, fit to be put into the target's part."""
        if node.source.version is not self.trees.target:
            return self.trees.copy(node, part)
        copy = deepcopy(node.element)
        copy.tail = None
        return copy

    def shell_for(self, node: Node, part: str) -> Element:
        """Return a copy of either side's element, without the children that were claimed."""
        element = node.element
        shell = element.makeelement(element.tag, element.attrib, element.nsmap)
        shell.extend(deepcopy(each.element) for each in node.children)
        return self.element_for(Node(shell, node.source), part)

    def _value(self, node: Node, attribute: str) -> Hashable:
        if relationship := node.relationships.get(attribute):
            return meaning_of_related(node.source.version, relationship)
        return node.attributes[attribute]

    def _paragraph_gist(self, paragraph: Node) -> Hashable:
        *content, mark = self.read([paragraph])
        pieces = pieces_of((each for each in content if not each.is_computed), self.look_gist)
        inside = (
            (each, self.look_gist(look))
            if isinstance(each, str)
            else (each.key, self.gist(look.insertion))
            for look, each in pieces
        )
        return self.shell_gist(mark.node or paragraph), *inside
