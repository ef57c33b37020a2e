from escola_tui.base.settings import Settings, load_settings


def test_an_emptied_file_means_the_defaults(tmp_path):
    (tmp_path / "settings.json").write_bytes(b"\xef\xbb\xbf\r\n")
    assert load_settings(tmp_path) == Settings()
