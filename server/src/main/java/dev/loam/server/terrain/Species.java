package dev.loam.server.terrain;

/** The kinds of plant. */
enum Species {
    OAK(Material.LOG, Material.LEAVES, 5, 9),
    BIRCH(Material.BIRCH_LOG, Material.BIRCH_LEAVES, 7, 11),
    PINE(Material.LOG, Material.PINE_LEAVES, 8, 15),
    BUSH(Material.LOG, Material.LEAVES, 1, 1),
    CACTUS(Material.CACTUS, Material.CACTUS, 3, 6);

    /** No crown spreads farther from its trunk than this. */
    static final int REACH = 4;

    /** No crown rises more blocks above its trunk than this. */
    static final int CROWN_RISE = 3;

    /** No plant is taller than this. */
    static final int MAX_HEIGHT = 15 + CROWN_RISE;

    final Material wood;
    final Material foliage;
    final int shortestTrunk;
    final int tallestTrunk;

    Species(Material wood, Material foliage, int shortestTrunk, int tallestTrunk) {
        this.wood = wood;
        this.foliage = foliage;
        this.shortestTrunk = shortestTrunk;
        this.tallestTrunk = tallestTrunk;
    }

    /** Whether the crown holds a block, given by its offset from the foot of a trunk of some height. */
    boolean crownContains(int trunk, int x, int y, int z) {
        int aroundSquared = x * x + z * z;
        int up = y - (trunk - 1);
        return switch (this) {
            case OAK -> up >= -2 && aroundSquared + 1.7f * up * up < 2 * trunk + 1;
            case BIRCH -> aroundSquared + 0.6f * up * up < 7;
            case BUSH -> aroundSquared + 2 * up * up < 4;
            case PINE -> {
                float radius = (2 - up) * 0.27f + ((up & 1) == 0 ? 0.5f : -0.3f);
                yield y >= 3 && up <= 2 && (aroundSquared == 0 || aroundSquared < radius * radius);
            }
            case CACTUS -> trunk > 4 && z == 0 && (x == 1 ? up == -2 : x == 2 && up >= -2 && up < 0);
        };
    }
}
