#!/bin/sh
# Reads files that python-docx, openpyxl and LibreOffice wrote. It needs libreoffice-writer and libreoffice-calc.
exec "$PYTHON" -B verify/documents.py
