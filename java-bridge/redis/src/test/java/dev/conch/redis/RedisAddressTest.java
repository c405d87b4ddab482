package dev.conch.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisAddressTest {
  @Test
  void readsEveryPart() {
    assertThat(RedisAddress.parse("REDISS://app@cache_1.internal:6380/2"))
        .isEqualTo(new RedisAddress(true, "app", "cache_1.internal", 6380, 2))
        .hasToString("rediss://cache_1.internal:6380/2");
    assertThat(RedisAddress.parse(" redis://[::1]/ ")).hasToString("redis://[::1]:6379");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:periwinkle@cache",
        "rediss://app:periwinkle/#@x@cache:1/0",
        "redis://cache?password=periwinkle",
        "redis:/app:periwinkle@cache"
      })
  void refusesAPasswordWithoutQuotingIt(String url) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisAddress.parse(url))
        .withMessageContaining("CONCH_STORE_PASSWORD")
        .withMessageNotContaining("periwinkle");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"cache:1", "http://cache", "redis://", "redis://cache:0", "redis://cache/a"})
  void refusesOtherForms(String url) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisAddress.parse(url))
        .withMessageNotContaining("cache");
  }
}
