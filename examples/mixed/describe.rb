require "storm"

# storm.rb knows nothing of schemas, so it emits the flat fields: Item.X and Item.Desc.
class Describe < Storm::Bolt
  def process(tuple)
    number = tuple.values[0]
    prime = number > 1 && (2..Integer.sqrt(number)).none? { |divisor| (number % divisor).zero? }
    emit([number, prime ? "prime" : "other"], anchor: tuple)
    ack(tuple)
  end
end

Describe.new.run
