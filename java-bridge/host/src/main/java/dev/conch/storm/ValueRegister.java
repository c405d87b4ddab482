package dev.conch.storm;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.conch.streams.Decimal;
import dev.conch.streams.Decimals;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.EncodedText;
import java.math.BigDecimal;
import java.time.Instant;
import org.apache.storm.serialization.SerializationRegister;

/** Lets Conch's values cross workers with no set-up. Storm finds it as a service. */
public final class ValueRegister implements SerializationRegister {
  @Override
  public void register(Kryo kryo) {
    kryo.register(Instant.class, new InstantSerializer());
    kryo.register(BigDecimal.class);
    kryo.register(Decimal.class, new DecimalSerializer());
    kryo.register(EncodedText.class, new EncodedTextSerializer());
    kryo.register(long[].class);
    kryo.register(int[].class);
  }

  /** Storm 2.4 has Kryo 3, which would reflect on an Instant's fields, and Java forbids that. */
  private static final class InstantSerializer extends Serializer<Instant> {
    @Override
    public void write(Kryo kryo, Output output, Instant value) {
      output.writeLong(value.getEpochSecond());
      output.writeVarInt(value.getNano(), true);
    }

    @Override
    public Instant read(Kryo kryo, Input input, Class<? extends Instant> type) {
      return Instant.ofEpochSecond(input.readLong(), input.readVarInt(true));
    }
  }

  private static final class EncodedTextSerializer extends Serializer<EncodedText> {
    @Override
    public void write(Kryo kryo, Output output, EncodedText value) {
      output.writeVarInt(value.json().length, true);
      output.writeBytes(value.json());
    }

    @Override
    public EncodedText read(Kryo kryo, Input input, Class<? extends EncodedText> type) {
      return new EncodedText(input.readBytes(input.readVarInt(true)));
    }
  }

  /** Kryo's own serializer makes a subclass of BigDecimal by reflection, or loses the subclass. */
  private static final class DecimalSerializer extends Serializer<Decimal> {
    @Override
    public void write(Kryo kryo, Output output, Decimal value) {
      output.writeString(value.toString());
    }

    @Override
    public Decimal read(Kryo kryo, Input input, Class<? extends Decimal> type) {
      try {
        return Decimals.parse(input.readString());
      } catch (ValueException e) {
        throw new KryoException(e);
      }
    }
  }
}
