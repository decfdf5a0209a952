"""A blob store in S3, or in a service that speaks its protocol."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from ontology.errors import Unavailable


class S3BlobStore:
    """Keeps blobs under a bucket's URL. The AWS_* environment variables configure it."""

    def __init__(self, url: str) -> None:
        with self._translating_errors():
            self._store = S3Store.from_url(
                url,
                # Plain HTTP is used only if the endpoint's URL starts with http://.
                client_options={"allow_http": True, "timeout": timedelta(minutes=5)},
                retry_config={"max_retries": 4, "retry_timeout": timedelta(seconds=15)},
            )

    def put(self, name: str, content: bytes) -> None:
        with self._translating_errors():
            self._store.put(name, content)

    def get(self, name: str) -> bytes | None:
        with self._translating_errors(), suppress(FileNotFoundError):
            return self._store.get(name).bytes().to_bytes()
        return None

    def delete(self, name: str) -> None:
        with self._translating_errors(), suppress(FileNotFoundError):
            self._store.delete(name)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turn obstore's errors into `Unavailable`.

        Their text is dropped, since it quotes the service's replies, which can hold the access key.
        """
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            fault = "cannot be reached. Try again, or check AWS_ENDPOINT_URL and AWS_REGION"
            if isinstance(error, PermissionDeniedError | UnauthenticatedError):
                fault = "refused the request. Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            elif isinstance(error, FileNotFoundError):
                fault = "has no such bucket. Create it"
            raise Unavailable(f"Nothing was changed: the S3 media store {fault}.") from None
