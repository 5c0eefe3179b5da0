package dev.loam.server.cli;

import com.google.gson.JsonElement;
import dev.loam.protocol.admin.Json;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin: {@code --json}, and the printing of a command's result in the form that was asked for. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class Output {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    boolean json;

    <T> void print(T result, Function<T, ?> forPeople) {
        command.commandLine().getOut().println(json ? Json.pretty(result) : forPeople.apply(result));
    }

    /** For people, so it stays out of what scripts read. */
    void note(String text) {
        command.commandLine().getErr().println(text);
    }

    /** Scripts get the server's answer as it came. */
    <T> void print(JsonElement answer, Class<T> type, Function<T, ?> forPeople) {
        print(answer, same -> forPeople.apply(Json.GSON.fromJson(answer, type)));
    }
}
