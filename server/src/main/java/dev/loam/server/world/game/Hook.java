package dev.loam.server.world.game;

/** A callback, and the module that answers for it. */
record Hook<T>(String module, T callback) {}
