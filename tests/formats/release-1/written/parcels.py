import enum
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Parcel:
    weight: int
    speed: Speed


class Address(BaseModel):
    city: str
    floor: int


class Size(NamedTuple):
    width: int
    height: int
