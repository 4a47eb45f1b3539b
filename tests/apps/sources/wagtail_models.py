"""The models of the Wagtail project's `home` application."""

from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page


class HomePage(Page):
    pass


class Article(Page):
    photo = models.ForeignKey("wagtailimages.Image", null=True, on_delete=models.SET_NULL)
    body = RichTextField()

    content_panels = [*Page.content_panels, "photo", "body"]  # noqa: RUF012
