"""Which fields are secret: by structure in any language, and then by the words that name them."""

import pytest

DIGITS = "inputmode=numeric maxlength=6"


def labelled(label, attributes="", value="481516"):
    return f'<label>{label} <input value="{value}" {attributes}></label>'


def boxes(attributes="maxlength=1", wrap="{}", count=6):
    return wrap.format(f"<input value=7 {attributes}>") * count


def address(field):
    return f"<form><label>City <input></label>{field}</form>"


PASSWORDS = """Passwort|パスワード|Mot de passe|Contraseña|Senha|Wachtwoord|Hasło|Şifre|
Пароль|密码|비밀번호|كلمة المرور|סיסמה|पासवर्ड|รหัสผ่าน|Mật khẩu|Kata sandi|Lösenord|Salasana|
Κωδικός πρόσβασης"""
CODES = """Bestätigungscode|Code de vérification|Código de verificación|Codice di sicurezza|
確認コード|验证码|인증번호|Код подтверждения|رمز التحقق|Doğrulama kodu|Kod weryfikacyjny|
Vahvistuskoodi|Mã xác minh|Engångskod|Kartennummer|PIN|Card PIN|ＰＩＮ|Enter the code we sent you"""
OTHERS = """Postleitzahl|ZIP code|Code postal|Código postal|郵便番号|우편번호|Почтовый индекс|
Postinumero|Quantity|Menge|Year|Promo code|Area code|Phone"""


def each(words):
    return [word.strip() for word in words.split("|")]


SECRET = {
    **{word: labelled(word) for word in each(PASSWORDS) + each(CODES)},
    "a name": '<input name="user[neuesPasswort]" value=x>',
    "a caption by its place": "<table><tr><td>Kennwort:<td><input value=x></table>",
    "digits, with no name": f"<input {DIGITS} value=481516>",
    "digits, in a language that has no word in the table": labelled("Ikhodi yakho", DIGITS),
    "digits, asked for in a sentence": labelled("Type the number on your phone's screen", DIGITS),
    "digits by a pattern": '<input type=tel pattern="[0-9]*" maxlength=4 value=4815>',
    "boxes": boxes(),
    "wrapped boxes in two halves": f"<p>{boxes(wrap='<b><i>{}</i></b>', count=3)}</p>" * 2,
    "narrow boxes": boxes('style="width: 2em"'),
    "boxes in components": boxes(wrap="<x-box><template shadowrootmode=open>{}</template></x-box>"),
    "discs": '<input type=search style="-webkit-text-security: disc" value=x>',
    "a label that floats over it": "<div><input value=x><span>Passwort</span></div>",
    "a caption and a sample": "<p>Bestätigungscode</p><input placeholder=123456 value=481516>",
    "a description": "<input aria-describedby=why value=x><hr><p id=why>確認コード</p>",
    "a component's label": """<x-box label=Senha
        ><template shadowrootmode=open><input value=x></template></x-box>""",
    "a bank's PIN code": labelled("PIN code", value="4815"),
    "a PIN at a checkout": address(labelled("Card PIN")),
}
ORDINARY = {
    **{word: labelled(word, DIGITS) for word in each(OTHERS)},
    **{word: labelled(word) for word in ["Passport", "Parola chiave", "Palabra clave", "Author"]},
    "a postal PIN code, by autocomplete": labelled(
        "PIN code", f"{DIGITS} autocomplete=postal-code"
    ),
    "a postal PIN code, by name": labelled("PIN code", "name=shippingZip"),
    "a postal PIN code, by its neighbours": address(labelled("PIN code", DIGITS)),
    "a confirmed postcode": labelled("Confirm postal code"),
    "digits with bounds": f"<input {DIGITS} min=1 max=500 value=48>",
    "too few digits for a code": labelled("Ubuningi", DIGITS, value="12"),
    "a link after it": "<div><input value=ada><a href=/reset>Passwort vergessen?</a></div>",
    "many digits": "<input inputmode=numeric maxlength=12 value=481516>",
    "an initial": "<input maxlength=1 value=J>",
    "a postcode in boxes": f"<fieldset><legend>Postcode</legend>{boxes()}</fieldset>",
    "a puzzle": "<table>" + f"<tr>{boxes(wrap='<td>{}', count=9)}" * 9 + "</table>",
    "a column of counts": boxes('style="width: 2em"', wrap="<p>{}</p>"),
    "a field with no spelling check": "<p spellcheck=false><input value=ada></p>",
}


@pytest.mark.parametrize(("samples", "secret"), [(SECRET, True), (ORDINARY, False)])
async def test_a_field_is_secret_or_not(arc, samples, secret):
    def alone(markup):
        return f"<div><div><div><div><div>{markup}</div></div></div></div></div>"

    tab = await arc.open(
        "".join(
            f"<section id=s{n}>{alone(markup)}</section>"
            for n, markup in enumerate(samples.values())
        )
    )

    wrong = []
    for n, name in enumerate(samples):
        found = (await tab.call("query_elements", selector=f"#s{n} input, #s{n} x-box"))["elements"]
        if found[-1]["tag"] == "x-box":
            shown = "value=" in (await tab.snapshot(scope=f"#s{n}"))["snapshot"]
        else:
            shown = found[-1]["value"] is not None
        if shown == secret:
            wrong.append(name)

    assert wrong == []


async def test_the_markup_holds_no_copy_of_a_secret(arc):
    tab = await arc.open(
        f"""<form>{boxes()}<input type=hidden name=z value=777777></form>
        <div data-value=hush-a><input type=password value=hush-a></div>
        <div contenteditable style="-webkit-text-security: disc">hush-b</div>"""
    )

    replies = [await tab.call("get_html"), await tab.call("query_elements", selector="div, input")]

    assert not any(word in reply.raw for reply in replies for word in ("hush", "777777"))


async def test_a_filled_secret_field_says_so(arc):
    tab = await arc.open("<input type=password aria-label=Old value=x><input type=password id=new>")

    before = await tab.snapshot()
    fields = (await tab.call("query_elements", selector="input"))["elements"]
    reply = await tab.fill("#new", "hush", observe="diff")

    assert before["snapshot"].count("filled") == 1
    assert [field["filled"] for field in fields] == [True, False]
    assert "filled" in reply.after["snapshot"] and "hush" not in reply.raw


async def test_a_field_stays_secret_when_its_discs_are_turned_off(arc):
    tab = await arc.open(
        """<input id=f style="-webkit-text-security: disc" value=hush>
        <button onclick="f.style = ''">Zeigen</button>"""
    )

    await tab.click("button")

    assert "hush" not in (await tab.snapshot()).raw
