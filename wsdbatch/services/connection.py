"""A database and a broker, shared or private."""

from functools import cache

from wsdbatch.common import settings
from wsdbatch.queue.broker import Broker
from wsdbatch.services.private import PrivateServices
from wsdbatch.store.database import check_schema, open_engine


class Service:
    def __init__(self, database_url: str, broker_url: str) -> None:
        self.broker = Broker(broker_url)
        self.database_url = database_url
        self.engine = open_engine(database_url)
        self.private: PrivateServices | None = None


open_service = cache(Service)  # one pool of connections for each database


def find_service(processes: int | None = None) -> Service:
    """The shared servers if the settings name them, or else private ones, started if need be."""
    if shared := settings.shared_servers():
        return open_service(*shared)
    private = PrivateServices(settings.home())
    private.start(processes)
    service = open_service(private.database_url, private.broker_url)
    service.private = private
    return service


def connect(processes: int | None = None) -> Service:
    """The same, with a schema that this code can use."""
    service = find_service(processes)
    check_schema(service.engine)
    return service
