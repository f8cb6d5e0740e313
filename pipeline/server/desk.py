"""The page, and its routes for one text or file. The mapping travels with each request and stays in the tab."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response

from pipeline.chat import Demo, converse
from pipeline.folders.audit import Event
from pipeline.mask.mapping import parse_mapping
from pipeline.server.bodies import PRESET_NAMES, Masking, checked
from pipeline.server.forms import Form, Posted
from pipeline.server.gateway import refusal_for
from pipeline.server.guard import MAX_UPLOAD_MB
from pipeline.server.options import with_lists
from pipeline.server.refusals import Refusal
from pipeline.server.rendering import pieces, render
from pipeline.server.service import Served, Service, blocked_types, is_audited
from pipeline.settings import Options

_CHARACTERS_SHOWN = 100_000

router = APIRouter()


@router.get("/")
async def page(request: Request, service: Served) -> Response:
    preset, audit = service.options.get("preset"), is_audited(service.options)
    return render(request, "page.html", presets=PRESET_NAMES, preset=preset, audit=audit, upload_mb=MAX_UPLOAD_MB)


@router.post("/page/mask")
def mask(request: Request, form: Posted, service: Served) -> Response:
    source, name = form.file("file") or (form.text("text"), "")
    if not name and not source.strip():
        raise Refusal(422, "empty", "")
    masked = service.hand_over(service.mask(source, _mapping(form), _options(form, service), name))
    spans = (span[:3] for span in masked.spans if span.start < _CHARACTERS_SHOWN)
    return render(
        request,
        "masked.html",
        masked=masked,
        name=name,
        original=pieces(masked.original[:_CHARACTERS_SHOWN], spans),
        shown=_CHARACTERS_SHOWN,
        mapping=_dump(masked.mapping),
        model=service.model.name,
        demo=isinstance(service.model, Demo),
    )


@router.post("/page/unmask")
def unmask(request: Request, form: Posted, service: Served) -> Response:
    restored = service.unmask(form.text("answer"), _mapping(form))
    service.record(Event("restored"))
    return render(request, "restored.html", restored=restored, id="restored-text")


@router.post("/page/chat")
def chat(request: Request, form: Posted, service: Served) -> Response:
    """The model gets the very text that the page shows, and a question with the same labels."""
    options: Options = {**_options(form, service), "block": ["CARD"]}
    prompt = service.mask(f"{form.text('question')}\n\n{form.text('masked')}", _mapping(form), options)
    decision = Event("refused", None, prompt.preset, [hold.code for hold in prompt.holds], prompt.counts)
    if not prompt.text or prompt.holds:
        service.record(decision)
        raise refusal_for(prompt.reason, prompt.holds, blocked_types(prompt, options))

    def record(event: Event) -> None:
        if event.decision == "sent" and event.counts:  # Labels that the tab's mapping would restore wrongly.
            service.record(decision)
            raise Refusal(422, "withheld", "the text is not fully masked; mask it again")
        service.record(replace(event, counts=prompt.counts))

    options = {**options, "audit": False, "audit_doubts": False, "preset": prompt.preset or "default"}
    reply = converse([{"role": "user", "content": prompt.text}], model=service.model, log=record, **options)
    if reply.raw_answer is None:
        raise refusal_for(reply.reason, reply.holds, reply.types)
    return render(
        request,
        "answered.html",
        reply=reply,
        restored=service.unmask(reply.raw_answer, prompt.mapping),
        mapping=_dump(prompt.mapping),
    )


def _mapping(form: Form) -> Any:
    return parse_mapping(form.text("mapping"))


def _dump(mapping: dict[str, Any]) -> str:
    """Empty while there is nothing to lose by closing the tab."""
    return json.dumps(mapping, ensure_ascii=False) if mapping["labels"] else ""


def _options(form: Form, service: Service) -> Options:
    chosen = checked(Masking, {"preset": form.text("preset") or None, "audit": bool(form.text("audit"))})
    return with_lists(chosen.over(service.options), {key: form.lines(key) for key in ("always_hide", "never_hide")})
