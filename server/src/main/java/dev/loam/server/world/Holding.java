package dev.loam.server.world;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A view together with the pages that its cells stand for. Immutable, so any thread may read it. */
public final class Holding {
    private static final View EMPTY = View.empty(new HeightRange(0, 0));
    private static final Holding NOTHING = new Holding(EMPTY, new Page[EMPTY.cells()]);

    private final View view;
    private final @Nullable Page[] pages;

    Holding(View view, @Nullable Page[] pages) {
        this.view = view;
        this.pages = pages;
    }

    public static Holding nothing() {
        return NOTHING;
    }

    public View view() {
        return view;
    }

    /** The page of a cell in which the view holds something. */
    public Page page(int cell) {
        return Objects.requireNonNull(pages[cell]);
    }
}
