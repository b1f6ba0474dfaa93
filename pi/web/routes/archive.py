"""Whole files in and out: exports, backups and restoring. None is held in memory, or outlives its client."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from pi.loop import commands
from pi.storage import StorageError
from pi.storage.backup import MAX_BACKUP_BYTES
from pi.storage.export import Format
from pi.storage.export_process import export_chunks
from pi.storage.sqlite_file import FILE_NAME
from pi.web import limits
from pi.web.context import CONTEXT
from pi.web.languages import translated

_CHUNK_BYTES = 256 * 1024

routes = web.RouteTableDef()


@routes.get("/ui/export.csv", allow_head=False)
async def export_csv(request: web.Request) -> web.StreamResponse:
    return await _export(request, "csv", "dicecam-games.csv")


@routes.get("/ui/export-rolls.csv", allow_head=False)
async def export_rolls(request: web.Request) -> web.StreamResponse:
    return await _export(request, "rolls.csv", "dicecam-rolls.csv")


@routes.get("/ui/export.json", allow_head=False)
async def export_json(request: web.Request) -> web.StreamResponse:
    return await _export(request, "json", "dicecam-games.json")


@routes.get("/ui/backup", allow_head=False)
async def backup(request: web.Request) -> web.StreamResponse:
    context = request.app[CONTEXT]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "dicecam-backup.sqlite")
        await context.storage.transfer(lambda _: context.loop.store.history.backup(path))
        response = _attachment(path.name, "application/vnd.sqlite3")
        response.content_length = path.stat().st_size
        await response.prepare(request)
        with path.open("rb") as file:
            while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                await response.write(chunk)
        return response


@routes.put("/ui/backup")
async def restore(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    _check_size(request.content_length or 0)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "backup.sqlite")
        with path.open("wb") as file:
            while chunk := await _next_chunk(request):
                _check_size(file.tell() + len(chunk))
                await asyncio.to_thread(file.write, chunk)
        report = await context.storage.transfer(partial(context.loop.store.merge, path))
    if report.names_in_hand:
        await context.command(commands.RestoreNames(*report.names_in_hand))
    context.redraw()
    notes = report.notes()
    return translated(request, {"restored": report.restored} | ({"notes": notes} if notes else {}))


async def _next_chunk(request: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(request.content.read(_CHUNK_BYTES), limits.SILENCE_S)
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The backup stopped arriving. Send it again.") from None


def _check_size(size: int) -> None:
    if size > MAX_BACKUP_BYTES:
        reason = f"That file is over {MAX_BACKUP_BYTES // 2**20} MB. Choose one that dicecam's backup made."
        raise web.HTTPRequestEntityTooLarge(MAX_BACKUP_BYTES, size, text=reason)


def _attachment(name: str, content_type: str) -> web.StreamResponse:
    disposition = f'attachment; filename="{name}"'
    return web.StreamResponse(headers={"Content-Type": content_type, "Content-Disposition": disposition})


async def _export(request: web.Request, form: Format, name: str) -> web.StreamResponse:
    context = request.app[CONTEXT]
    history = context.loop.store.history
    await context.query_storage(partial(history.games, 1))  # Fail now, while an error can still be shown.
    async with AsyncExitStack() as stack:
        folder = history.folder
        if folder is None:  # The games are in memory, where no other process can read them.
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            await context.query_storage(partial(history.backup, folder / FILE_NAME))
        response = _attachment(name, "application/json" if form == "json" else "text/csv; charset=utf-8")
        await response.prepare(request)
        try:
            async with context.export_slots, aclosing(export_chunks(folder, form)) as chunks:
                async for chunk in chunks:
                    async with asyncio.timeout(limits.SILENCE_S):
                        await response.write(chunk)
        except (StorageError, OSError):
            # Only a broken connection tells a browser that the file is not whole.
            if request.transport:
                request.transport.abort()
        else:
            context.storage.check_soon()  # The export may have named games as damaged.
    return response
