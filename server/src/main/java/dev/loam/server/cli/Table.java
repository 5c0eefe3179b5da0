package dev.loam.server.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. No cell is wrapped or cut, so each row is one line for grep. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    Table(@Nullable Object... firstRow) {
        widths = new int[(int) Arrays.stream(firstRow).filter(Objects::nonNull).count()];
        row(firstRow);
    }

    /** A null cell is left out, as are the faces of a flat world and their heading. */
    Table row(@Nullable Object... cells) {
        List<String> row = Arrays.stream(cells)
                .filter(Objects::nonNull)
                .map(cell -> Text.escape(String.valueOf(cell)))
                .toList();
        Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
        rows.add(row);
        return this;
    }

    @Override
    public String toString() {
        return rows.stream().map(this::line).collect(Collectors.joining(System.lineSeparator()));
    }

    private String line(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
        }
        return line.toString().stripTrailing();
    }
}
