package dev.loam.client;

import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Looks hosts up on threads of its own, since the JDK's lookup blocks. Any thread may call. */
final class Resolver {
    private static final int THREADS = 8;
    private static final Executor POOL = newPool();

    private Resolver() {}

    /** The address of an unknown host is unresolved. */
    static CompletableFuture<InetSocketAddress> resolve(String host, int port) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null
                ? CompletableFuture.completedFuture(new InetSocketAddress(literal, port))
                : CompletableFuture.supplyAsync(() -> new InetSocketAddress(host, port), POOL);
    }

    private static Executor newPool() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("loam-resolver", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
