package dev.loam.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Builds the image on stand-in bases, and runs it. Images are kept under ~/.cache/loam, apart from the machine's own,
 * so a later run need not make the bases again. A line's words are apart by one space.
 */
final class Podman {
    private static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache/loam");
    private static final Path STORAGE = CACHE.resolve("storage.conf");

    /** Names the image and labels its containers, so that two runs on one machine leave each other alone. */
    private final String image = "loam-test-" + UUID.randomUUID();

    Podman() throws IOException {
        Files.createDirectories(CACHE);
        Files.writeString(STORAGE, """
                [storage]
                driver = "overlay"
                graphroot = "%s/containers"
                runroot = "/run/loam-containers"
                [storage.options.overlay]
                skip_mount_home = "true"
                """.formatted(CACHE));
        Program.run(command("docker/stand-in-bases.sh"));
        Program.run(command(
                "buildah bud --isolation chroot --pull-never --format docker --no-cache --force-rm"
                        + " --build-arg BUILD_BASE=loam-build-base --build-arg RUN_BASE=loam-run-base --tag " + image,
                "--file=docker/Dockerfile",
                "--volume=" + System.getProperty("maven.repository") + ":/repository:O",
                "."));
    }

    /** Runs a container, in a network of its own unless the options say otherwise. */
    ProcessBuilder container(String options, String arguments) {
        String network = options.contains("--network") ? "" : "--network none";
        return podman("run --pull never --ulimit nofile=4096:4096 --ulimit nproc=4096:4096 --label %s %s %s %s %s"
                .formatted(image, network, options, image, arguments));
    }

    /** Starts a container in the background, and returns its id. */
    String start(String options, String arguments) throws IOException {
        return Program.run(container("--detach " + options, arguments));
    }

    String run(String line, String... moreWords) throws IOException {
        return Program.run(podman(line, moreWords));
    }

    ProcessBuilder podman(String line, String... moreWords) {
        return command("podman --runtime runc --cgroup-manager cgroupfs --events-backend none " + line, moreWords);
    }

    void requireRunning(String container) throws IOException {
        if (!run("inspect --format {{.State.Running}} " + container).equals("true")) {
            String log = Program.run(podman("logs --tail 50 " + container).redirectErrorStream(true));
            throw new AssertionError("a container has stopped, and its log ends:\n" + log);
        }
    }

    /** Newest first, since one may use the network and the volume of an older one. */
    void removeContainers() throws IOException {
        String ids = run("ps --all --quiet --sort created --filter label=" + image);
        List<String> oldestFirst = ids.lines().toList();
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            run("rm --force --time 0 --volumes " + oldestFirst.get(i));
        }
    }

    void removeImage() throws IOException {
        run("rmi " + image);
    }

    private static ProcessBuilder command(String line, String... moreWords) {
        ProcessBuilder builder = new ProcessBuilder(line.strip().split(" +")).directory(Program.CHECKOUT.toFile());
        builder.command().addAll(List.of(moreWords));
        builder.environment().put("CONTAINERS_STORAGE_CONF", STORAGE.toString());
        return builder;
    }
}
