package dev.loam.server.api;

/** Which of a tick's updates run first, and so which run at all when its budget is short. */
public enum Priority {
    HIGH,
    NORMAL,
    LOW
}
