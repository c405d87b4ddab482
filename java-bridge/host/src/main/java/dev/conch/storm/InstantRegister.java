package dev.conch.storm;

import com.esotericsoftware.kryo.Kryo;
import java.time.Instant;
import org.apache.storm.serialization.SerializationRegister;

/** Lets timestamps cross workers with no set-up. Storm finds this class as a service. */
public final class InstantRegister implements SerializationRegister {
  @Override
  public void register(Kryo kryo) {
    kryo.register(Instant.class);
  }
}
