"""A request that is not served, and how the client is told."""

from __future__ import annotations

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from pipeline.server.rendering import render


class Refusal(Exception):
    """`detail` and `facts` never quote the request."""

    def __init__(self, status: int, code: str, detail: str, **facts: object) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail, self.facts = status, code, detail, facts


def as_response(request: Request, refusal: Refusal) -> Response:
    """JSON, or for the page a notice in its own language."""
    if "hx-request" in request.headers:
        return render(request, "refusal.html", status=refusal.status, refusal=refusal)
    return JSONResponse({"error": refusal.code, "detail": refusal.detail, **refusal.facts}, refusal.status)
