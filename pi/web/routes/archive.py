"""Whole files in and out: exports, backups and restoring. They pass through the disk, to spare memory."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from pi.storage.backup import MAX_BACKUP_BYTES
from pi.web import limits
from pi.web.context import CONTEXT

_CHUNK_BYTES = 256 * 1024

routes = web.RouteTableDef()


@routes.get("/ui/export.csv", allow_head=False)
async def export_csv(request: web.Request) -> web.StreamResponse:
    write = partial(_write_text, request.app[CONTEXT].loop.store.history.export_csv)
    return await _download(request, "dicecam-games.csv", "text/csv; charset=utf-8", write)


@routes.get("/ui/export.json", allow_head=False)
async def export_json(request: web.Request) -> web.StreamResponse:
    write = partial(_write_text, request.app[CONTEXT].loop.store.history.export_json)
    return await _download(request, "dicecam-games.json", "application/json", write)


@routes.get("/ui/backup", allow_head=False)
async def backup(request: web.Request) -> web.StreamResponse:
    write = request.app[CONTEXT].loop.store.history.backup
    return await _download(request, "dicecam-backup.sqlite", "application/vnd.sqlite3", write)


@routes.put("/ui/backup")
async def restore(request: web.Request) -> web.Response:
    _check_size(request.content_length or 0)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "backup.sqlite")
        with path.open("wb") as file:
            while chunk := await _next_chunk(request):
                _check_size(file.tell() + len(chunk))
                await asyncio.to_thread(file.write, chunk)
        restored = await asyncio.to_thread(request.app[CONTEXT].loop.store.restore, path)
    return web.json_response({"restored": restored})


async def _next_chunk(request: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(request.content.read(_CHUNK_BYTES), limits.SILENCE_S)
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The backup stopped arriving. Send it again.") from None


def _check_size(size: int) -> None:
    if size > MAX_BACKUP_BYTES:
        reason = f"That file is over {MAX_BACKUP_BYTES // 2**20} MB. Choose one that dicecam's backup made."
        raise web.HTTPRequestEntityTooLarge(MAX_BACKUP_BYTES, size, text=reason)


def _write_text(chunks: Callable[[], Iterator[str]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks())


async def _download(
    request: web.Request, name: str, content_type: str, write: Callable[[Path], None]
) -> web.StreamResponse:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, name)
        await asyncio.to_thread(write, path)
        headers = {"Content-Type": content_type, "Content-Disposition": f'attachment; filename="{name}"'}
        response = web.StreamResponse(headers=headers)
        response.content_length = path.stat().st_size
        await response.prepare(request)
        with path.open("rb") as file:
            while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                await response.write(chunk)
        return response
