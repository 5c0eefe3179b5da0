package dev.loam.server.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinksTest {
    @Test
    void aLinkEndsWithAgeOrWhenTooManyNewerOnesAreUnused() {
        Links links = new Links(Set::of);
        List<String> codes = IntStream.rangeClosed(0, Links.MAX_UNUSED)
                .mapToObj(i -> links.make("token " + i, 0).code())
                .toList();
        long end = Links.LIFETIME.toNanos();
        assertThatThrownBy(() -> links.redeem(codes.get(0), 0)).hasMessageContaining("expired");
        assertThat(links.redeem(codes.get(1), end)).isEqualTo("token 1");
        assertThatThrownBy(() -> links.redeem(codes.get(2), end + 1)).hasMessageContaining("expired");
    }
}
