package dev.loam.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the package structure that docs/architecture.md describes. */
class LayeringTest {
    private static final List<String> TOP_TO_BOTTOM = List.of(
            "cli", "tools", "embed", "ops", "net", "stream", "sandbox", "world", "storage", "terrain", "auth", "api",
            "config");

    private static final JavaClasses SERVER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.loam.server");

    @Test
    void everyClassIsInALayer() {
        classes().should().resideInAnyPackage(packages(TOP_TO_BOTTOM)).check(SERVER);
    }

    @Test
    void importsPointDown() {
        for (int layer = 1; layer < TOP_TO_BOTTOM.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(TOP_TO_BOTTOM.subList(layer, TOP_TO_BOTTOM.size())))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(TOP_TO_BOTTOM.subList(0, layer)))
                    .check(SERVER);
        }
    }

    @Test
    void theSandboxUsesThePublicApiAlone() {
        classes()
                .that()
                .resideInAPackage("dev.loam.server.sandbox")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.loam.server.sandbox",
                        "dev.loam.server.api",
                        "dev.loam.protocol",
                        "java..",
                        "org.jspecify..",
                        "")
                .check(SERVER);
    }

    @Test
    void onlyEmbedSeesAStorageBackEnd() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(List.of("embed", "storage.rocks", "storage.postgres")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.loam.server.storage.rocks..",
                        "org.rocksdb..",
                        "dev.loam.server.storage.postgres..",
                        "java.sql..",
                        "org.postgresql..",
                        "com.zaxxer..")
                .check(SERVER);
    }

    @Test
    void theWorldAndItsStreamsKnowNoSocketsAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("world", "stream")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty..", "java.net..", "java.nio.file..")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(InstantSource.class, "system")
                .check(SERVER);
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.loam.server." + name + "..").toArray(String[]::new);
    }
}
