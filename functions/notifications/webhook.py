"""Posts one notification, signed as Standard Webhooks specifies."""

import base64
import hmac
import time
from dataclasses import dataclass
from http import HTTPStatus

TIMEOUT_SECONDS = 15
NO_ANSWER = "it did not answer in time"


@dataclass(frozen=True)
class Failure:
    """Why a receiver did not take a notification."""

    reason: str
    retry_after: int = 0
    """The seconds for which the receiver has asked to be left alone."""
    is_final: bool = False


def post(url: str, key: bytes | None, id: str, body: bytes) -> Failure | None:
    """Send the body, and return None if the receiver takes it. A redirect is not followed."""
    import httpx2

    timestamp = str(int(time.time()))
    headers = {"content-type": "application/json", "webhook-id": id, "webhook-timestamp": timestamp}
    if key:
        signature = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
    try:
        # As a stream, so that the answer's body is never read.
        with httpx2.stream(
            "POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as response:
            if response.is_success:
                return None
    except httpx2.TimeoutException:
        return Failure(NO_ANSWER)
    except httpx2.InvalidURL:
        return Failure("its address is not a valid URL")
    # The others come of a host name, or of the environment's proxy or certificate settings.
    except (httpx2.HTTPError, OSError, ValueError, ImportError) as error:
        return Failure(f"it could not be reached ({str(error).rstrip('.')})")
    wait = response.headers.get("retry-after", "")
    return Failure(
        f"it answered with the status {response.status_code}",
        retry_after=int(wait) if wait.isdecimal() and len(wait) < 6 else 0,
        is_final=response.status_code == HTTPStatus.GONE,
    )
