"""The words that patterns draw on, shortest first. Changing a list changes what every recorded seed makes."""

_ENGLISH = {
    "word": "sun sea map pen cup fox kite moon book rain milk tree apple chair river cloud lemon tiger bread orange "
    "pencil garden window rocket banana guitar blanket picture umbrella elephant",
    "name": "Bo Ada Ben Ivy Sam Tom Zoe Finn Lily Omar Ruby Noah Alice Henry Grace Oscar Priya Daniel Sophie Martin",
    "city": "Bath Hull Lima Oslo Cork Cairo Derby Paris Tokyo Dublin Lisbon Oxford Sydney Bristol Glasgow Nairobi",
}
_PORTUGUESE = {
    "word": "sol mar rio uva lua giz bola casa gato mapa suco pipa livro chuva praia nuvem tigre leite porta janela "
    "caneta banana escola queijo jardim foguete mochila abacaxi elefante bicicleta",
    "name": "Lu Ana Bia Ivo Rui Gil Caio Davi Iara Nina Raul Luna Alice Bruno Clara Pedro Sofia Helena Marina Tiago",
    "city": "Itu Lima Natal Bauru Crato Olinda Recife Santos Manaus Palmas Sobral Lisboa Aracaju Caruaru Curitiba "
    "Salvador",
}
KINDS = tuple(_ENGLISH)


def words_of(kind: str, locale: str) -> list[str]:
    """Words of one kind, each without spaces or accents. A `word` is in lowercase; the others have a capital."""
    return (_PORTUGUESE if locale.lower().startswith("pt") else _ENGLISH)[kind].split()
