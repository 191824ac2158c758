import pytest

from retrieval.matching.agreement import Agreement
from retrieval.matching.venues import compare_venues

SAME = """
VLDB J. | The VLDB Journal
SIGKDD Explor. | ACM SIGKDD Explorations Newsletter
Proc. Natl. Acad. Sci. U.S.A. | Proceedings of the National Academy of Sciences
PNAS | Proceedings of the National Academy of Sciences
N Engl J Med | New England Journal of Medicine
NEJM | New England Journal of Medicine
JAMA | JAMA: The Journal of the American Medical Association
Journal of the American Medical Association | JAMA
The Lancet | Lancet (London, England)
BMJ | British Medical Journal
PLoS ONE | PLOS ONE
PLoS Comput Biol | PLOS Computational Biology
Comput. Sci. Eng. | Computing in Science & Engineering
ACM Trans. Math. Softw. | ACM Transactions on Mathematical Software
ACM TOMS | ACM Transactions on Mathematical Software
ACM Transactions on Graphics (TOG) | ACM Trans. Graph.
SIAM J. Sci. Comput. | SIAM Journal on Scientific Computing
J. R. Stat. Soc. B | Journal of the Royal Statistical Society Series B: Statistical Methodology
Geophys. J. Int. | Geophysical Journal International
GEOPHYSICS | Geophysics
J. Geophys. Res. | Journal of Geophysical Research: Solid Earth
MNRAS | Monthly Notices of the Royal Astronomical Society
A&A | Astronomy & Astrophysics
Astron. Astrophys. | Astronomy &amp; Astrophysics
JHEP | Journal of High Energy Physics
Phys.Rev.D | Physical Review D
Phys. Rev. E Stat. Nonlin. Soft Matter Phys. | Physical Review E
Physica A | Physica A: Statistical Mechanics and its Applications
Angew. Chem. Int. Ed. | Angewandte Chemie International Edition
JACS | Journal of the American Chemical Society
Nucleic Acids Res. | Nucleic Acids Research
Bioinformatics (Oxford, England) | Bioinformatics
Science (New York, N.Y.) | Science
Proc. IEEE | Proceedings of the IEEE
IEEE TPAMI | IEEE Transactions on Pattern Analysis and Machine Intelligence
IEEE Trans. Inf. Theory | IEEE Transactions on Information Theory
IEEE TIP | IEEE Transactions on Image Processing
Adv. Neural Inf. Process. Syst. | NeurIPS
Thirty-seventh Conference on Neural Information Processing Systems Datasets and Benchmarks Track | NeurIPS
The Eleventh International Conference on Learning Representations | ICLR
3rd International Conference on Learning Representations, ICLR 2015 | ICLR (Poster)
Proc. of ICML'15 | ICML
Artificial intelligence and statistics | AISTATS
Proceedings of the thirteenth international conference on artificial intelligence and statistics | AISTATS
Computer Vision--ECCV 2014: 13th European Conference, Zurich | ECCV (5)
Findings of the Association for Computational Linguistics: EMNLP 2020 | EMNLP (Findings)
Proceedings of NAACL-HLT | NAACL-HLT (1)
ISSAC | Proceedings of the 2011 International Symposium on Symbolic and Algebraic Computation
Proceedings of the 9th Python in Science Conference | Proceedings of the Python in Science Conference
12th USENIX Symposium on Operating Systems Design and Implementation (OSDI 16) | OSDI
30th USENIX Security Symposium (USENIX Security 21) | USENIX Security Symposium
IEEE Symposium on Security and Privacy | SP
IEEE S&P | 2017 IEEE Symposium on Security and Privacy (SP)
J. ACM | Journal of the ACM
Journal of the ACM (JACM) | Journal of the ACM
Commun. ACM | Communications of the ACM
The Annals of Statistics | Ann. Statist.
Ann. of Math. (2) | The Annals of Mathematics
Math. Comp. | Mathematics of Computation
Comm. Pure Appl. Math. | Communications on Pure and Applied Mathematics
Z. Phys. | Zeitschrift für Physik
Philos. Trans. R. Soc. Lond. B Biol. Sci. | Philosophical Transactions of the Royal Society B: Biological Sciences
Proc. R. Soc. A | Proceedings of the Royal Society A: Mathematical, Physical and Engineering Sciences
Annu. Rev. Psychol. | Annual Review of Psychology
JOSS | Journal of Open Source Software
ACM Comput. Surv. | ACM computing surveys (CSUR)
SIGKDD Explorations | ACM SIGKDD Explorations Newsletter
Foundations and Trends in Machine Learning | Foundations and Trends® in Machine Learning
Machine learning | Mach. Learn.
The journal of machine learning research | J. Mach. Learn. Res.
Robotics: Science and Systems | Robotics: Science and Systems XIX
Proceedings of the 26th International Conference on World Wide Web | WWW
Proceedings of the ACM Web Conference 2022 | WWW
Proceedings of the SIGCHI Conference on Human Factors in Computing Systems | CHI
Proceedings of Machine Learning and Systems | MLSys
Int J Comput Vis | International Journal of Computer Vision
Nat Commun | Nature Communications
Sci Rep | Scientific Reports
MMWR Morb Mortal Wkly Rep | MMWR. Morbidity and Mortality Weekly Report
Cochrane Database Syst Rev | Cochrane Database of Systematic Reviews
Biochim Biophys Acta | Biochimica et Biophysica Acta (BBA) - Molecular Cell Research
PMLR | ICML
Behaviour Research Methods | Behavior Research Methods
Transp. Res. C | Transportation Research Part C: Emerging Technologies
Bioinform. | Bioinformatics
CoRR | arXiv preprint arXiv:1412.6980
"""
DIFFERENT = """
SIGMOD Record | SIGMOD Conference
VLDB J. | Proc. VLDB Endow.
Nature | Nature Communications
Science | Science Advances
Nature Physics | Nature Photonics
Physical Review A | Physical Review B
Phys. Rev. D | Physical Review Letters
Physical Review | Physical Review A
Machine Learning | ICML
Machine Learning | Journal of Machine Learning Research
International Conference on Machine Learning and Applications | ICML
ACL | NAACL
ACL | Transactions of the Association for Computational Linguistics
Computational Linguistics | ACL
Artificial Intelligence | AAAI
Journal of Physics: Condensed Matter | Journal of Physics: Conference Series
IEEE Transactions on Image Processing | IEEE Transactions on Signal Processing
Journal of Applied Physics | Applied Physics Letters
The Lancet | The Lancet Oncology
JAMA | JAMA Internal Medicine
Cell | Cell Reports
Cell | Cells
Genes | Genetics
Nature Genes | Nature Genetics
Science | Scienceology
Science Advances | Scienceology Advances
Physical Review A | Physical Review Applied
Phys. Rev. A | Physical Review Accelerators and Beams
Polymer | Polymers
Journal of the Royal Statistical Society Series A | Journal of the Royal Statistical Society Series B
PLOS ONE | PLOS Biology
Neural Networks | Neural Computation
Neural Networks | IEEE Transactions on Neural Networks
Pattern Recognition | CVPR
Pattern Recognition | Pattern Recognition Letters
CVPR | CVPR Workshops
Advances in Mathematics | Mathematics
Annual Review of Psychology | Review of Psychology
Biology | Biometrika
Journal of Chemical Physics | Journal of Physical Chemistry
Journal of Physiology | Journal of Physics
Neuron | Neuroscience
SIAM Review | SIAM Journal on Computing
ISSAC | ICALP
Lecture Notes in Computer Science | NeurIPS
arXiv | ICLR
"""


def pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("one", "other"), pairs(SAME))
def test_two_names_of_one_venue_agree(one, other):
    assert compare_venues(one, other) == compare_venues(other, one) == Agreement.SAME


@pytest.mark.parametrize(("one", "other"), pairs(DIFFERENT))
def test_two_venues_differ(one, other):
    assert compare_venues(one, other) == compare_venues(other, one) == Agreement.DIFFERENT


@pytest.mark.parametrize(
    ("one", "other"), [("JINST", "Journal of Instrumentation"), ("计算机学报", "Chinese Journal of Computers")]
)
def test_what_may_be_another_name_is_neither(one, other):
    assert compare_venues(one, other) == Agreement.UNSURE


@pytest.mark.parametrize(
    "recorded", ["Zeitschrift f\ufffdr Physik", "Zeitschrift fr Physik", "Zeitschrift fÃ¼r Physik"]
)
def test_a_damaged_name_is_the_sound_one(recorded):
    assert compare_venues("Zeitschrift für Physik", recorded) == Agreement.SAME


@pytest.mark.parametrize(
    ("cited", "recorded"),
    [("ApJS", "The Astrophysical Journal Supplement Series"), ("Ap&SS", "Astrophysics and Space Science")],
)
def test_astronomers_acronyms(cited, recorded):
    assert compare_venues(cited, recorded) == Agreement.SAME
