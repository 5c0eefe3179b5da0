package dev.loam.server.sandbox;

import dev.loam.server.api.Data;
import dev.loam.server.api.Key;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import java.util.regex.Pattern;

/** A player can name the chunk that they are in, for all who have it to see. */
final class Places {
    private static final Key<String> NAME = Key.ofString("sandbox:name").shared();
    private static final int MAX_NAME_LENGTH = 64;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Places() {}

    static void addTo(Setup setup) {
        setup.onRequest("sandbox:name", (world, player, payload) -> {
            Data data = world.data(Builders.placeOf(world, player).chunk());
            String name = Builders.text(payload);
            if (name.length() > MAX_NAME_LENGTH || UNPRINTABLE.matcher(name).find()) {
                throw new Refusal("a name is at most " + MAX_NAME_LENGTH + " printable characters");
            }
            if (name.isEmpty()) {
                data.remove(NAME);
            } else {
                data.set(NAME, name);
            }
        });
    }
}
