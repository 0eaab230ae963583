"""Confinement by the Linux kernel: Landlock for files, seccomp for the network, processes and signals."""

import ctypes
import errno
import os
import platform
import socket
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from . import NETWORK, NOTEBOOK, PROGRAMS

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 1 << 1, 1 << 2, 1 << 3
_O_PATH = 0o10000000  # some builds of Python lack os.O_PATH
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38

# Numbers on x86_64 and aarch64. Landlock does not cover a file's mode, owner, times or attributes.
_REFUSED = {
    "socket": (41, 198), "socketpair": (53, 199), "io_uring_setup": (425, 425),
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_open": (434, 434), "pidfd_send_signal": (424, 424),
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "setsid": (112, 157), "setpgid": (109, 154), "setpriority": (141, 140), "unshare": (272, 97),
    "sched_setaffinity": (203, 122), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "shmget": (29, 194), "shmat": (30, 196), "msgget": (68, 186), "memfd_create": (319, 279),
    "truncate": (76, 45), "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16), "removexattrat": (466, 466),
}  # fmt: skip
# The column above, the audit architecture, and the numbers of clone, prlimit64, fcntl and capset.
_MACHINES = {"x86_64": (0, 0xC000003E, 56, 302, 72, 126), "aarch64": (1, 0xC00000B7, 220, 261, 25, 91)}
_OPENS = (((2, None), 1), ((257, 56), 2))  # open and openat, and which of their arguments holds the flags
_OPENAT2, _ACCESS_MODE = 437, 3
_CLONE3, _CLONE_THREAD, _F_SETOWN, _F_SETOWN_EX = 435, 0x10000, 8, 15


def _call(function: str, *args: int | bytes | None) -> int:
    result: int = getattr(_libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def _holds(root: Path, hidden: Sequence[Path]) -> bool:
    return any(root in folder.parents for folder in hidden)


def _all_but(root: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds something hidden is allowed child by child."""
    if _holds(root, hidden):
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _all_but(child, hidden)
    elif root not in hidden:
        yield root


def file_rules(
    readable: Iterable[Path], hidden: Sequence[Path], scratch: Path, newest: int = 99, allowed: Collection[str] = ()
) -> int | None:
    """A Landlock ruleset, made once for all workers; None if this kernel has no Landlock.

    It uses no more than version `newest` of Landlock's interface has.
    """
    try:
        version = min(newest, _call("syscall", _CREATE_RULESET, None, 0, 1))
    except OSError:
        return None
    everything = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    # Later versions add TCP, then signals and abstract sockets. Seccomp refuses those as well.
    handled = struct.pack(
        "QQQ", everything, 3 if version >= 4 and NETWORK not in allowed else 0, 3 if version >= 6 else 0
    )
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)

    def allow(path: Path, access: int) -> None:
        descriptor = os.open(path, _O_PATH)
        try:
            _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", access, descriptor), 0)
        finally:
            os.close(descriptor)

    reading = _READ_FILE | (_EXECUTE if PROGRAMS in allowed else 0)
    for root in {path.resolve() for path in readable if path.exists()}:
        if _holds(root, hidden):
            allow(root, _READ_DIR)  # imports list the folder that a hidden package stands in
        for path in _all_but(root, hidden):
            allow(path, reading | (_READ_DIR if path.is_dir() else 0))
    allow(Path(os.devnull), _READ_FILE | _WRITE_FILE)
    allow(scratch, everything)
    return ruleset


# A step of a seccomp program: what it does, how many steps to skip if that holds and if it does not, and a value.
Step = tuple[int, int, int, int]
_LOAD, _EQUAL, _AT_LEAST, _HAS_BITS, _MASK, _GIVE = 0x20, 0x15, 0x35, 0x45, 0x54, 0x06
_ALLOW, _REFUSE, _MISSING = ((_GIVE, 0, 0, v) for v in (0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS))
_PRETEND = _GIVE, 0, 0, 0x50000  # it is not done, and seems to have worked
_NUMBER, _ARCHITECTURE, _X32 = 0, 4, 0x40000000


def _load(offset: int) -> Step:
    return _LOAD, 0, 0, offset


def _argument(place: int) -> Step:
    return _load(16 + 8 * place)


def _if(test: int, value: int, *then: Step) -> list[Step]:
    return [(test, 0, len(then), value), *then]


def _on(value: int | None, *then: Step) -> list[Step]:
    """None is a system call that this processor does not have."""
    return [] if value is None else _if(_EQUAL, value, *then)


def _unless(value: int, *then: Step) -> list[Step]:
    return [(_EQUAL, len(then), 0, value), *then]


def _exceptions(allowed: Collection[str], column: int, clone: int) -> Iterator[list[Step]]:
    def number(name: str) -> int | None:
        return _REFUSED[name][column]

    if NOTEBOOK in allowed:
        # asyncio needs a connected pair, which can reach nothing else. To copy a file also sets its mode and times.
        yield _on(number("socketpair"), _argument(1), (_MASK, 0, 0, 0xF), *_on(socket.SOCK_STREAM, _ALLOW), _REFUSE)
        yield from (_on(number(name), _PRETEND) for name in _REFUSED if "chmod" in name or "utime" in name)
    if NETWORK in allowed:
        families = (step for family in (socket.AF_INET, socket.AF_INET6) for step in _on(family, _ALLOW))
        yield _on(number("socket"), _argument(0), *families, _REFUSE)
    if PROGRAMS in allowed:  # they are confined as the worker is, and end with it
        yield from (_on(each, _ALLOW) for each in (clone, *map(number, ("fork", "vfork", "execve"))))


def call_filter(allowed: Collection[str] = ()) -> bytes | None:
    """A seccomp program for this processor, if it is one that we know."""
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        return None
    column, architecture, clone, prlimit, fcntl, _ = _MACHINES[platform.machine()]
    steps = [_load(_ARCHITECTURE), *_unless(architecture, _REFUSE), _load(_NUMBER), *_if(_AT_LEAST, _X32, _REFUSE)]
    steps += (step for exception in _exceptions(allowed, column, clone) for step in exception)
    for number in (numbers[column] for numbers in _REFUSED.values()):
        steps += _on(number, _REFUSE)
    # Threads may start, processes may not. Told that clone3 is missing, libc uses clone, whose flags we can read.
    steps += _on(_CLONE3, _MISSING)
    steps += _on(clone, _argument(0), *_if(_HAS_BITS, _CLONE_THREAD, _ALLOW), _REFUSE)
    steps += _on(prlimit, _argument(0), *_on(0, _ALLOW), _REFUSE)
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied by O_TRUNC.
    steps += _on(_OPENAT2, _MISSING)  # its flags are out of a filter's sight
    emptying = [
        (_MASK, 0, 0, os.O_TRUNC | _ACCESS_MODE),
        *_on(os.O_TRUNC, _REFUSE),
        *_on(os.O_TRUNC | _ACCESS_MODE, _REFUSE),
    ]
    for numbers, flags in _OPENS:
        steps += _on(numbers[column], _argument(flags), *emptying, _ALLOW)
    # Naming a descriptor's owner is one more way to send it signals.
    steps += [*_on(fcntl, _argument(1), *_on(_F_SETOWN, _REFUSE), *_on(_F_SETOWN_EX, _REFUSE)), _ALLOW]
    return b"".join(struct.pack("HBBI", *step) for step in steps)


def confine(ruleset: int | None, program: bytes | None) -> tuple[bool, bool]:
    """Confine this process for good. Says whether Landlock, and whether seccomp, took hold."""
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if ruleset is not None:
        _call("syscall", _RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
    if program is None:
        return ruleset is not None, False
    # Root gives up its capabilities, so that it cannot raise its own limits again.
    _call("syscall", _MACHINES[platform.machine()][-1], struct.pack("Ii", 0x20080522, 0), bytes(24))
    buffer = ctypes.create_string_buffer(program)
    try:
        _call("prctl", _PR_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(buffer)), 0, 0)
    except OSError:
        return ruleset is not None, False
    return ruleset is not None, True
