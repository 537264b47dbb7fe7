"""The adapter, with LangChain's own splitter and vector store."""

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import Language, RecursiveCharacterTextSplitter

from moorline.langchain import Checker, Stamper

SOURCE = "\n\n".join(f"def step_{n}(order):\n    order.total += {n}\n    return order\n" for n in range(4))


def split(repo, file, **options):
    splitter = RecursiveCharacterTextSplitter.from_language(Language.PYTHON, chunk_size=70, chunk_overlap=0, **options)
    return splitter.split_documents([Document(repo.read(file), metadata={"source": str(repo.root / file)})])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_retrieved_chunks_are_marked_and_corrected_in_their_order(repo, newline):
    repo.commit({"steps.py": SOURCE.replace("\n", newline)})
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    store.add_documents(Stamper(repo.root).transform_documents(split(repo, "steps.py")))
    edited = "import os\n" + SOURCE.replace("+= 1", "+= 9").replace("+= 2", "+= 2  # two")
    repo.commit({"steps.py": None, "pkg/steps.py": edited})

    retriever = store.as_retriever()
    checked = (retriever | Checker(root=repo.root).compress_documents).invoke("totals")
    assert [found.id for found in checked] == [found.id for found in retriever.invoke("totals")]
    marks = [found.metadata for found in sorted(checked, key=lambda found: found.page_content)]
    assert [(mark["start_line"], mark["end_line"], mark["stale"], mark["verbatim"]) for mark in marks] == [
        (2, 4, False, True),
        (7, 9, True, False),
        (12, 14, False, False),
        (17, 19, False, True),
    ]
    assert {mark["source"] for mark in marks} == {str(repo.root / "pkg/steps.py")}
    assert all(isinstance(value, (str, int)) for mark in marks for value in mark.values())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_repeated_chunk_needs_its_start_index(repo, newline):
    repo.commit({"a.py": ("def same(order):\n    order.total += 1\n    return order\n\n\n" * 2).replace("\n", newline)})
    stamp = Stamper(repo.root).transform_documents
    assert all("add_start_index" in chunk.metadata["moorline_problem"] for chunk in stamp(split(repo, "a.py")))
    assert [chunk.metadata["start_line"] for chunk in stamp(split(repo, "a.py", add_start_index=True))] == [1, 6]


def test_a_document_that_cannot_be_anchored_passes_through_unproven(repo):
    repo.commit({"steps.py": SOURCE})
    documents = [
        Document("a"),
        Document("a", metadata={"source": "gone.py"}),
        Document("?", metadata={"source": "steps.py"}),
    ]
    checked = Checker(root=repo.root).compress_documents(Stamper(repo.root).transform_documents(documents), "query")
    assert [(found.metadata["basis"], "moorline_problem" in found.metadata) for found in checked] == [
        ("no_baseline", True)
    ] * 3
    assert documents[0].metadata == {}
