"""The HTTP API. docs/server.md is its reference, and its keys must keep working."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import JSONResponse

from pipeline import auditor
from pipeline.chat import converse
from pipeline.folders.audit import Event
from pipeline.outcome import Hold
from pipeline.server.bodies import ChatBody, MaskBody, UnmaskBody, reader_of
from pipeline.server.refusals import Refusal
from pipeline.server.service import Served, blocked_types

router = APIRouter()


@router.get("/health/live")
async def health(service: Served) -> JSONResponse:
    # Not in the routes' threads, which may all be waiting for a worker.
    ready = await asyncio.to_thread(auditor.is_ready, remote=service.options.get("allow_remote_auditor", False))
    return JSONResponse({"status": "ok", "auditor": ready})


@router.post("/mask")
def mask(body: Annotated[MaskBody, Depends(reader_of(MaskBody))], service: Served) -> JSONResponse:
    options = body.over(service.options)
    masked = service.hand_over(service.mask(body.text, body.mapping, options))
    if masked.text is None:
        raise refusal_for(masked.reason, masked.holds, blocked_types(masked, options))
    return JSONResponse(
        {
            "masked_text": masked.text,
            "mapping": masked.mapping,
            "status": masked.status,
            "preset": masked.preset,
            "counts": masked.counts,
            "withheld": _described(masked.holds),
        }
    )


@router.post("/unmask")
def unmask(body: Annotated[UnmaskBody, Depends(reader_of(UnmaskBody))], service: Served) -> JSONResponse:
    restored = service.unmask(body.text, body.mapping, inflect=body.inflect)
    service.record(Event("restored"))
    return JSONResponse({"text": restored.text}, headers={"X-Unknown-Labels": str(restored.unknown)})


@router.post("/v1/chat")
def chat(body: Annotated[ChatBody, Depends(reader_of(ChatBody))], service: Served) -> JSONResponse:
    messages = [turn.model_dump() for turn in body.messages]
    reply = converse(messages, model=service.model, log=service.record, **body.over(service.options))
    if reply.status == "refused":
        raise refusal_for(reply.reason, reply.holds, reply.types)
    return JSONResponse(
        {
            "model": reply.model,
            "masked_messages": reply.masked_messages,
            "raw_answer": reply.raw_answer,
            "answer": reply.answer,
            "counts": reply.counts,
            "withheld": _described(reply.holds),
            "unknown": reply.unknown,
            "complete": reply.complete,
        }
    )


def refusal_for(reason: str | None, holds: Sequence[Hold], types: Sequence[str]) -> Refusal:
    return Refusal(422, "blocked" if types else "withheld", reason or "", types=types, withheld=_described(holds))


def _described(holds: Sequence[Hold]) -> list[dict[str, str]]:
    return [{"code": hold.code, "reason": hold.summary, "place": hold.place} for hold in holds]
