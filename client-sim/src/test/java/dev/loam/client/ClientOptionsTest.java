package dev.loam.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClientOptionsTest {
    @Test
    void aTokenGoesInClearOnlyToLoopbackOrOnRequest() {
        assertThat(remote().token("t").wouldExposeToken()).isTrue();

        assertThat(remote().token("t").plain().wouldExposeToken()).isFalse();
        assertThat(remote().token("t").trustedTls().wouldExposeToken()).isFalse();
        assertThat(remote().name("ada").wouldExposeToken()).isFalse();
        assertThat(WorldClient.to("localhost", 7450).token("t").wouldExposeToken())
                .isFalse();
    }

    private static ClientOptions remote() {
        return WorldClient.to("game.example.com", 7450);
    }
}
