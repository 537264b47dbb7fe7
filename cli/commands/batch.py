from moorline.cli.arguments import Parser
from moorline.cli.call import Call
from moorline.results.render import text


def configure(parser: Parser) -> None:
    parser.command("list", "list every write, oldest first", _list, "batch list")
    show = parser.command("show", "print what a batch wrote", _show, "batch show batch.3fa29c1d07be")
    summary = "retire what a batch wrote, and restore what it superseded"
    revoke = parser.command("revoke", summary, _revoke, "batch revoke batch.3fa29c1d07be")
    for command in (show, revoke):
        command.add_argument("id", metavar="ID")


def _list(call: Call) -> None:
    from moorline.memory.write.batches import list_batches

    result = list_batches(call.workspace)
    rows = [
        (
            batch.id,
            batch.at[:19] + "Z",
            batch.operation,
            "revoked" if batch.revoked else "",
            ", ".join(f"{count:,} {name}" for name, count in batch.counts.items()),
            batch.title or "",
        )
        for batch in result.batches
    ]
    call.table(result, ("Batch", "When", "Operation", "", "Wrote", "Title"), rows, "Nothing has been written yet.")


def _show(call: Call) -> None:
    from moorline.memory.write.batches import show_batch

    batch = show_batch(call.workspace, call.arguments.id)
    rows = [("batch", batch.id, f"{batch.operation} at {batch.at[:19]}Z{', revoked' if batch.revoked else ''}")]
    rows += [(name, "", text) for name, text in (("title", batch.title), ("summary", batch.summary)) if text]
    for record in batch.records:
        subject = next(record[key] for key in ("id", "claim", "subject", "from") if key in record)
        detail = next((record[key] for key in ("text", "name", "ref", "reason", "to", "commit") if key in record), "")
        kind = record["kind"] if record["type"] == "edge" else record.get("action", record["type"])
        rows.append((kind, subject, detail))
    call.table(batch, ("What", "Id", "Detail"), rows)


def _revoke(call: Call) -> None:
    from moorline.memory.write.batches import revoke

    result = revoke(call.workspace, call.arguments.id)
    call.answer(result, lambda: text.changed(result, "revoked"))
