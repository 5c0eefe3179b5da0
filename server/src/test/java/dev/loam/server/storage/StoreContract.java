package dev.loam.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link WorldStore} promises. */
public abstract class StoreContract {
    private static final HexFormat HEX = HexFormat.of();

    protected abstract WorldStore store();

    /** Closes the store, and opens it again. */
    protected abstract void reopen() throws Exception;

    @Test
    void anyWritesReadAndScanAsASortedMapWouldAlsoAfterReopening() throws Exception {
        Random random = new Random(1);
        SortedMap<String, String> model = new TreeMap<>();
        for (int round = 0; round < 30; round++) {
            List<Write> writes = new ArrayList<>();
            for (int i = random.nextInt(60); i > 0; i--) {
                byte[] key = awkwardBytes(random, 1 + random.nextInt(3));
                byte[] value = random.nextInt(3) == 0 ? null : awkwardBytes(random, random.nextInt(5));
                writes.add(new Write(Table.STATE, key, value));
                model.compute(HEX.formatHex(key), (same, old) -> hex(value));
            }
            store().write(writes);
            if (round % 10 == 9) {
                reopen();
            }

            List<byte[]> keys = Stream.generate(() -> awkwardBytes(random, 1 + random.nextInt(3)))
                    .limit(random.nextInt(40))
                    .toList();
            assertThat(store().read(Table.STATE, keys).stream().map(StoreContract::hex))
                    .containsExactlyElementsOf(
                            keys.stream().map(key -> model.get(hex(key))).toList());
            byte[] prefix = awkwardBytes(random, random.nextInt(3));
            assertThat(scan(Table.STATE, prefix))
                    .containsExactlyElementsOf(model.entrySet().stream()
                            .filter(entry -> entry.getKey().startsWith(hex(prefix)))
                            .map(Object::toString)
                            .toList());
        }
    }

    @Test
    void eachTableHasItsOwnKeysAndOneWriteMaySpanThemAll() throws Exception {
        byte[] key = "'; DROP TABLE loam_chunk; --".getBytes(UTF_8);
        store().write(Stream.of(Table.values())
                .map(table -> new Write(table, key, table.name().getBytes(UTF_8)))
                .toList());
        store().write(List.of(Write.delete(Table.BAN, key)));

        for (Table table : Table.values()) {
            assertThat(store().read(table, List.of(key)).get(0))
                    .isEqualTo(table == Table.BAN ? null : table.name().getBytes(UTF_8));
        }
    }

    @Test
    void aLongScanSeesEachRecordOnceThoughItsVisitorUsesTheStore() throws Exception {
        store().write(IntStream.range(0, 1500)
                .mapToObj(n -> new Write(Table.CHUNK, number(n), number(n)))
                .toList());
        List<Integer> seen = new ArrayList<>();
        store().scan(Table.CHUNK, new byte[0], (key, value) -> {
            seen.add(ByteBuffer.wrap(value).getInt());
            if (seen.size() % 100 == 0) {
                store().write(List.of(Write.delete(Table.CHUNK, key)));
            }
        });

        assertThat(seen).isEqualTo(IntStream.range(0, 1500).boxed().toList());
    }

    @Test
    void aLargeValueComesBackWhole() throws Exception {
        byte[] value = new byte[5 << 20];
        new Random(1).nextBytes(value);
        store().write(List.of(new Write(Table.JOURNAL, number(1), value)));

        assertThat(Arrays.equals(store().read(Table.JOURNAL, List.of(number(1))).get(0), value))
                .isTrue();
    }

    @Test
    void aReaderNeverSeesHalfOfAWrite() throws Exception {
        List<byte[]> keys =
                IntStream.range(0, 20).mapToObj(StoreContract::number).toList();
        FutureTask<Void> writing = new FutureTask<>(() -> {
            for (int round = 0; round < 100; round++) {
                byte[] value = number(round);
                store().write(keys.stream()
                        .map(key -> new Write(Table.TICKET, key, value))
                        .toList());
            }
            return null;
        });
        new Thread(writing).start();
        do {
            assertThat(store().read(Table.TICKET, keys).stream()
                            .map(StoreContract::hex)
                            .distinct())
                    .hasSize(1);
        } while (!writing.isDone());
        writing.get();
    }

    protected List<String> scan(Table table, byte[] prefix) throws StorageException {
        List<String> seen = new ArrayList<>();
        store().scan(table, prefix, (key, value) -> seen.add(hex(key) + "=" + hex(value)));
        return seen;
    }

    protected static byte[] number(int n) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(n).array();
    }

    /** Bytes that text, signs and the ends of ranges would each get wrong. */
    private static byte[] awkwardBytes(Random random, int length) {
        byte[] choices = {0, '\\', '\'', 0x7F, (byte) 0x80, (byte) 0xFF};
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = choices[random.nextInt(choices.length)];
        }
        return bytes;
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? null : HEX.formatHex(bytes);
    }
}
